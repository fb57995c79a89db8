// Rows that are displaced, taken over and freed as thousands of keys come and go, against a map of plain models.
#include <deque>
#include <map>
#include <random>
#include <vector>

#include "support.hpp"

using namespace support;

namespace {

struct model {
    std::deque<timestamp> recent;  // the last two seconds
    int falls = -1;                // since the run began; -1 if there is none
    int last = 0;
};

template <class Key>
void compare_with_models(Key per) {
    std::size_t bursts = 0, slides = 0, crowds = 0;
    constexpr auto top = a.where(a[v] > 0);
    engine detector{
        rule("burst", count_in_window(3, 2s, a)).per(per).then([&](const auto& m) {
            bursts += m[a].front().key == m[a].back().key ? 1U : 0U;
        }),
        rule("slide", consecutive(top, repeat(a2.where(a2[v] < previous[v] && a2[v] > 0)).times(2)))
            .per(per)
            .skip_past_match()
            .then([&](const auto&) { ++slides; }),
        rule("crowd", a.where(view(a).last(2s).count() == 2)).per(per).then([&](const auto&) { ++crowds; })};

    std::map<int, model> models;
    std::size_t expected_bursts = 0, expected_slides = 0, expected_crowds = 0;
    std::mt19937 random{11};
    std::vector<A> batch;
    timestamp now = at(0);
    for (int i = 0; i < 60'000; ++i) {
        now += i % 20'000 == 19'999 ? 5s : 200us;
        if (i % 1000 == 0) detector.advance_to(now);
        const A next{now, static_cast<int>(random() % (1U << random() % 16) * 2'654'435'761U >> 8U),
                     static_cast<int>(random() % 6)};
        batch.push_back(next);
        if (i % 1000 == 999 || random() % 200 == 0) detector.push(std::exchange(batch, {}));  // so that it looks ahead

        model& own = models[next.key];
        own.recent.push_back(now);
        while (now - own.recent.front() >= 2s) own.recent.pop_front();
        expected_bursts += own.recent.size() >= 3 ? 1U : 0U;
        expected_crowds += own.recent.size() == 2 ? 1U : 0U;
        own.falls = next.v == 0 ? -1 : own.falls >= 0 && next.v < own.last ? own.falls + 1 : 0;
        own.last = next.v;
        if (own.falls == 2) own.falls = -1, ++expected_slides;
    }
    CHECK(bursts == expected_bursts);
    CHECK(slides == expected_slides);
    CHECK(crowds == expected_crowds);

    detector.advance_to(now + 2s);
    const auto is_running = [](const auto& each) { return each.second.falls >= 0; };
    CHECK(std::cmp_equal(detector.live_keys(), std::ranges::count_if(models, is_running)));
}

}  // namespace

TEST_CASE("shared attempts and views keep thousands of keys apart") {
    compare_with_models(key);
    compare_with_models(field<[](const A& each) { return std::to_string(each.key); }>);
}
