// Allocation counts, through a replaced operator new. This file is a program of its own for that reason.
#include <malloc.h>

#include <any>
#include <cstdlib>
#include <memory>
#include <new>
#include <string>
#include <variant>
#include <vector>

#include "support.hpp"

using namespace support;

namespace {

std::size_t allocations = 0;
std::size_t bytes_held = 0;

void* counted(void* block) {
    if (block == nullptr) throw std::bad_alloc{};
    ++allocations;
    bytes_held += malloc_usable_size(block);
    return block;
}

[[gnu::noinline]] void release(void* block) noexcept {
    bytes_held -= block != nullptr ? malloc_usable_size(block) : 0;
    std::free(block);
}

}  // namespace

void* operator new(std::size_t size) { return counted(std::malloc(size)); }
void* operator new(std::size_t size, const std::nothrow_t&) noexcept { return counted(std::malloc(size)); }
void* operator new(std::size_t size, std::align_val_t alignment) {
    return counted(memalign(static_cast<std::size_t>(alignment), size));
}
void operator delete(void* block) noexcept { release(block); }
void operator delete(void* block, std::size_t) noexcept { release(block); }
void operator delete(void* block, std::align_val_t) noexcept { release(block); }
void operator delete(void* block, std::size_t, std::align_val_t) noexcept { release(block); }

TEST_CASE("once warm, no operator, index or view allocates") {
    std::vector<std::size_t> matches;
    any_engine<A, B, C, Halt> detector;
    const auto add = [&](auto added) {
        added.name += std::to_string(matches.size());
        detector.add(added.per(key).then([&matches, own = matches.size()](const auto&) { ++matches[own]; }));
        matches.push_back(0);
    };
    constexpr auto recent = view(a).last(20s);
    add(rule("indexes",
             sequence(a, b.where(b[v] == a[v]).within(40s).unless(a2.where(a2[v] > a[v] + 5)), c.where(c[v] >= b[v]))
                 .within([](const auto& m) { return (50 + m[a].v) * 1s; })));
    add(rule("branches", sequence(all_of(a, b).where(a[v] != b[v]), any_of(c, after(9s))).within(60s)).newest_only());
    add(rule("rounds", sequence(repeat(a.within(9s)).at_least(2), maybe(b), collect(9s, c)).within(60s))
            .skip_past_match());
    add(rule("splits", sequence(a, every(count_in_window(2, 20s, b)), not_within(5s, sequence(c, a2))).within(40s)));
    add(rule("counts", count_in_window(3, 20s, a)).emit([](const auto& m) { return Halt{m.time()}; }));
    add(rule("runs", consecutive(a, repeat(a2.where(a2[v] < previous[v])).times(2))));
    add(rule("paths", sequence(c, consecutive(a, repeat(b.where(b[v] != a[v])), a2)).within(60s)));
    add(rule("queue", sequence(a, b, halt).within(30s)).broadcast<Halt>().oldest_first());
    add(rule(
        "views",
        holds(recent.max(v) + recent.distinct_count(v) > recent.quantile(v, 0.5) + 3 * view(b).last(9s).mean(v), 2s)));
    add(rule("tables", c.where(view(b).by(v).last(4).variance(key) > view(a).by().latest()[v])));
    add(rule("bars", end_of(view(c).batch(10s))).then([](const auto& m) { return m[view(c).batch(10s).min(v)]; }));

    const auto run_lap = [&](int lap) {
        std::uint32_t state = 1;
        for (int i = 0; i < 3000; ++i) {
            state = state * 1'664'525 + 1'013'904'223;
            const timestamp time = at(lap * 1000 + i / 100);
            const int owner = static_cast<int>(state >> 24U);
            const int value = static_cast<int>(state >> 12U & 7U);
            const std::uint32_t type = state >> 16U & 3U;
            type < 2    ? detector.push(A{time, owner, value})
            : type == 2 ? detector.push(B{time, owner, value})
                        : detector.push(C{time, owner, value});
        }
        detector.advance_to(at(lap * 1000 + 999));
    };
    for (int lap = 0; lap < 6; ++lap) run_lap(lap);
    std::ranges::fill(matches, 0);
    const std::size_t before = allocations;
    for (int lap = 6; lap < 9; ++lap) run_lap(lap);
    CHECK(allocations == before);
    for (const std::size_t count : matches) CHECK(count > 0);
}

namespace {

template <class Extra>
struct Owning {
    timestamp time;
    std::string id;
    char venue[4];
    Extra extra;
};

static_assert(detail::reusable<Owning<std::vector<std::string>>> && detail::reusable<Owning<Owning<int>>>);
static_assert(!detail::reusable<Owning<std::shared_ptr<int>>> && !detail::reusable<Owning<std::any>> &&
              !detail::reusable<Owning<std::optional<std::shared_ptr<int>>>> &&
              !detail::reusable<Owning<Owning<std::vector<std::shared_ptr<int>>>>> &&
              !detail::reusable<Owning<const int>>);

}  // namespace

TEST_CASE("once warm, the strings of events and keys are copied into memory that is already there") {
    using Note = Owning<std::string>;
    static constexpr auto first = event<Note, "first">;
    static constexpr auto second = event<Note, "second">;
    std::vector<Note> notes;
    notes.reserve(300);
    for (int i = 0; i < 300; ++i)
        notes.push_back({at(i), fmt::format("order {:020}", i / 3), "LSE", fmt::format("remark {:020}", i)});
    int answered = 0;
    int alone = 0;
    const auto check = [&](const auto& m) {
        const auto opened = static_cast<std::size_t>(seconds_of(m[first].time));
        CHECK((m.key() == notes[opened].id && m[first].extra == notes[opened].extra));
        ++(m[second] != nullptr && m[second]->extra == notes[opened + 1].extra ? answered : alone);
    };
    engine detector{rule("r", sequence(first, any_of(second, after(2s)))).per(field<&Note::id>).then(check)};
    detector.push(std::span{notes}.first(30));
    const std::size_t before = allocations;
    detector.push(std::span{notes}.subspan(30));
    CHECK(allocations == before);
    CHECK(answered == 200);
    CHECK(alone == 99);
}

TEST_CASE("what an event shares is let go as soon as its attempt ends") {
    using Shared = Owning<std::shared_ptr<int>>;
    const Shared held{at(0), "id", "LSE", std::make_shared<int>()};
    engine detector{rule("r", sequence(event<Shared, "held">, after(1s))).global()};
    detector.push(held);
    CHECK(held.extra.use_count() == 2);
    detector.advance_to(at(1));
    CHECK(held.extra.use_count() == 1);
}

TEST_CASE("with capacity reserved, the first events do not allocate either") {
    engine detector{rule("r", sequence(a, b.where(b[v] == a[v])).within(1s)).per(key)};
    detector.reserve(10'000, 5'000);
    const std::size_t before = allocations;
    for (int i = 0; i < 10'000; ++i) detector.push(A{at(0), i % 5'000, i});
    detector.advance_to(at(1));
    CHECK(allocations == before);
}

TEST_CASE("a million attempts that time out while only the clock moves leave nothing") {
    int failures = 0;
    engine detector{rule("r", sequence(a, b).within(1h)).per(key).otherwise([&](const auto&) { ++failures; })};
    for (int i = 0; i < 1'000'000; ++i) detector.push(A{at(i / 1000), i});
    CHECK(detector.pending_attempts() == 1'000'000);
    detector.advance_to(at(9'999));
    CHECK(failures == 1'000'000);
    CHECK(detector.pending_attempts() == 0);
    CHECK(detector.live_keys() == 0);
}

TEST_CASE("keys that never come back leave memory level") {
    engine detector{rule("absence", sequence(a, not_within(1s, b))).per(key),
                    rule("count", count_in_window(2, 1s, a)).per(key),
                    rule("view", a.where(view(a).last(1s).count() > 1)).per(key)};
    std::size_t settled = 0;
    for (int i = 0; i < 100'000; ++i) {
        detector.push(A{at(0) + i * 500us, i});
        if (i == 20'000) settled = bytes_held;
    }
    CHECK(bytes_held == settled);
}

TEST_CASE("a long burst under skip_past_match is stored a bounded number of times") {
    std::size_t longest = 0;
    engine detector{rule("storm", sequence(repeat(a.within(2s)).at_least(3), after(2s)))
                        .per(key)
                        .skip_past_match()
                        .then([&](const auto& m) { longest = m[a].size(); })};
    for (int i = 0; i < 5'000; ++i) detector.push(A{at(i)});
    CHECK(detector.pending_attempts() == 3);
    detector.advance_to(at(9'999));
    CHECK(longest == 5'000);
}

TEST_CASE("adding and removing rules leaves memory level") {
    any_engine<A> detector;
    const auto timer = rule("timer", sequence(a, after(1h))).per(key);
    std::size_t settled = 0;
    for (int i = 0; i < 10'000; ++i) {
        detector.add(timer);
        detector.push(A{at(0), i});
        detector.remove("timer");
        if (i == 10) settled = bytes_held;
    }
    CHECK(bytes_held == settled);
}
