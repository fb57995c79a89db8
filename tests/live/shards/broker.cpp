#include <vigil/durable.hpp>
#include <vigil/subscriptions.hpp>

#include "support.hpp"

namespace sharding {
namespace {

constexpr auto with_broker = [](diary& seen, const auto& use) {
    const auto hub = broker<Alert>{}.on_start([&](auto clients) {
        clients.subscribe(events_of<Alert>(), 150ms,
                          [&](const auto& notice) { seen.lines.push_back(fmt::format("notice {}", notice)); });
    });
    use(live::pushing<>(hub), unacked(seen));
};

TEST_CASE("shards: a broker's subscribers take their turns among the other callbacks") {
    CHECK(layout_of(with_broker) == "broker@1! unacked@0 ");
    const auto restart = [](auto& detector, std::mt19937&) { durable::restore(detector, durable::save(detector)); };
    CHECK(compare_with_one_engine(with_broker, restart, live::ordering::one_engine).count("notice") > 20);
}

}  // namespace
}  // namespace sharding
