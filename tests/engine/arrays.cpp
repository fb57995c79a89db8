// An array whose events are sifted, against the same events pushed one at a time.
#include <algorithm>
#include <functional>
#include <random>
#include <span>
#include <vector>

#include "support.hpp"

using namespace support;

namespace {

std::string sightings(std::span<const A> all, std::size_t at_once) {
    journal seen;
    std::function<void(timestamp)> advance;
    const auto lonely = rule("lonely", sequence(a.where(a[v] > 95 || a[v] == 3), not_within(2s, a2.where(a2[v] < 9))))
                            .per(key)
                            .then([&](const auto& m) {
                                seen.note(fmt::format("{}@{}", m.key(), m.time().time_since_epoch() / 1ms));
                                if (m.key() == 0) advance(m.time() + 50ms);
                            });
    static_assert(detail::runner_of<std::remove_const_t<decltype(lonely)>>::can_sift<A>);
    engine detector{lonely};
    advance = [&](timestamp time) { detector.advance_to(time); };
    detector.on_late([&](const late_event& late) { seen.note(fmt::format("late@{}", seconds_of(late.time()))); });
    for (; !all.empty(); all = all.subspan(std::min(at_once, all.size())))
        at_once == 1 ? detector.push(all.front()) : detector.push(all.first(std::min(at_once, all.size())));
    return fmt::format("{} {} {}", seen.take(), detector.pending_attempts(),
                       detector.now()->time_since_epoch().count());
}

}  // namespace

TEST_CASE("events that no rule wants still move the clock, fire deadlines and are reported as late") {
    std::mt19937 random{5};
    std::vector<A> all;
    for (int i = 0; i < 20'000; ++i) {
        const bool all_wanted = i / 3000 == 2;
        all.push_back({at(1) + i * 10ms - (random() % 500 == 0 ? 1s : 0s), static_cast<int>(random() % 20),
                       all_wanted ? 99 : static_cast<int>(random() % 100)});
    }
    const std::string singly = sightings(all, 1);
    CHECK(singly.find("late@") != std::string::npos);
    CHECK(singly.size() > 10'000);
    for (const std::size_t at_once : {std::size_t{63}, std::size_t{129}, all.size()})
        CHECK(sightings(all, at_once) == singly);
}
