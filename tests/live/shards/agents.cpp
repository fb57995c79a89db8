#include <vigil/agents.hpp>
#include <vigil/durable.hpp>

#include "support.hpp"

namespace sharding {
namespace {

struct Asking {};
struct Question {};

struct Inquiry {
    using next = states<Asking>::ending_in<int>;

    static auto enter(Alert&, Asking) { return call(Question{}).within(15ms); }
    static next resume(Alert&, Asking, std::optional<int> answer) {
        if (!answer) return fail("no answer");
        return finish(*answer);
    }
};

std::vector<ticket<int, int>>& open_tickets() {
    static std::vector<ticket<int, int>> all;
    return all;
}

auto inquiries(diary& seen) {
    return agent<Alert>("inquiry", Inquiry{})
        .per(trader)
        .deadline(1s)
        .service([](Question, ticket<int, int> later) { open_tickets().push_back(later); })
        .on_stray([&seen](const auto&, stray) { seen.lines.emplace_back("stray"); })
        .then(
            [&seen](const auto& end) { seen.lines.push_back(fmt::format("{} answered {}", end.key(), end.result())); })
        .otherwise([&seen](const auto& end) { seen.lines.push_back(fmt::format("{} unanswered", end.key())); });
}

constexpr auto with_agents = [](diary& seen, const auto& use) {
    open_tickets().clear();
    use(inquiries(seen), unacked(seen));
};

template <class Handle>
auto reachable(const Handle& handle) {
    if constexpr (requires { handle.operator->(); }) {
        return handle;
    } else {
        return &handle;
    }
}

constexpr auto answer_all = [](auto& detector, std::mt19937&) {
    durable::restore(detector, durable::save(detector));
    diary unused;
    const auto handle = detector[inquiries(unused)];
    const auto running = static_cast<int>(reachable(handle)->size());
    for (const auto& each : std::exchange(open_tickets(), {})) reachable(handle)->reply(each, running);
};

TEST_CASE("shards: agents are started by a rule that is spread, restored, and answered by the host") {
    CHECK(layout_of(with_agents) == "inquiry@1! unacked@0 ");
    const diary seen = compare_with_one_engine(with_agents, answer_all, live::ordering::one_engine);
    CHECK(seen.count(" answered") > 10);
    CHECK(seen.count("unanswered") > 0);
}

}  // namespace
}  // namespace sharding
