// Attempts that outlast the nursery, against the same rule with a computed deadline, which keeps it from having one.
#include <functional>
#include <random>
#include <tuple>
#include <vector>

#include "support.hpp"

using namespace support;

namespace {

using sighting = std::tuple<timestamp, int, int, std::size_t>;

template <bool InNursery>
std::vector<sighting> replies_within(auto span) {
    std::vector<sighting> seen;
    std::function<std::size_t()> pending;
    const auto replied = rule("replied", sequence(a, b.where(b[v] % 3 != a[v] % 3)).within(span))
                             .per(key)
                             .limit(9000)
                             .then([&](const auto& m) { seen.emplace_back(m.time(), m[a].v, m[b].v, pending()); })
                             .otherwise([&](const auto& m) { seen.emplace_back(m.time(), m[a].v, -1, pending()); });
    static_assert(detail::suits_nursery<std::remove_const_t<decltype(replied)>>() == InNursery);
    engine detector{replied};
    pending = [&] { return detector.next_deadline() ? detector.pending_attempts() : 0; };
    detector.on_error([&](const error&) { seen.emplace_back(*detector.now(), -2, -2, 0); });

    std::mt19937 random{3};
    timestamp now = at(0);
    for (int i = 0; i < 40'000; ++i) {
        const bool in_burst = i >= 10'000 && i < 21'000;
        now += in_burst ? 10us : 1ms;
        const int spread = i < 5000 ? 1 : 1 << random() % 14;
        const int owner = i % 997 == 0 ? -i : static_cast<int>(random() >> 1U) % spread;
        in_burst || random() % 2 == 0 ? detector.push(A{now, owner, i}) : detector.push(B{now, owner, i});
        if (i % 4000 != 0) continue;
        const auto waiting = detector.progress();
        seen.emplace_back(*waiting.back().deadline, -3, static_cast<int>(waiting.size()), detector.live_keys());
    }
    detector.advance_to(now + 1h);
    return seen;
}

}  // namespace

TEST_CASE("attempts that are handed on from the nursery end as the others do, and in the same order") {
    const auto seen = replies_within<true>(4s);
    CHECK(seen.size() > 20'000);
    CHECK(seen == replies_within<false>([](const auto&) { return 4s; }));
}
