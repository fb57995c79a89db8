// Allocations are counted through a hook of the sanitizers, one of which every checked build has.
#include <array>
#include <cstddef>

#include "support.hpp"

using namespace live_support;

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" [[gnu::weak]] int __sanitizer_install_malloc_and_free_hooks(void (*)(const volatile void*, std::size_t),
                                                                       void (*)(const volatile void*));

namespace {

thread_local std::size_t allocations = 0;

bool counts_allocations() {
    if (__sanitizer_install_malloc_and_free_hooks == nullptr) {
        fmt::print("skipped: the count of vigil::live's allocations, which needs a sanitizer\n");
        return false;
    }
    static const int installed = __sanitizer_install_malloc_and_free_hooks(
        [](const volatile void*, std::size_t) { ++allocations; }, [](const volatile void*) {});
    return installed != 0;
}

}  // namespace

TEST_CASE("once warm, a sequencer does not allocate") {
    if (!counts_allocations()) return;
    std::size_t taken = 0;
    bare_target target{[&](const Order&) { ++taken; }};
    live::manual_clock clock{today};
    feeds_type feeds{target, {.clock = &clock}};
    feeds.drop_duplicates(50, field<&Order::id>);
    feeds.thin(100us, field<&Ack::id>);
    auto orders = feeds.add_source({.disorder = 200us});
    auto acks = feeds.add_source();

    std::size_t when_warm = 0;
    for (int i = 1; i <= 4000; ++i) {
        const int swapped = i + (i % 2 == 0 ? -1 : 1);
        orders.push(Order{at(i * 1us - (i % 200 == 0 ? 150us : 0us)), i});
        acks.push(Ack{at(swapped * 1us), i % 7}, live::numbered{swapped});
        clock.advance(1us);
        if (i % 100 == 0) feeds.poll();
        if (i == 2000) when_warm = allocations;
    }
    CHECK(allocations == when_warm);
    CHECK(when_warm != 0);
    CHECK(taken > 3500);
}

TEST_CASE("neither a producer nor the runner's thread allocates") {
    if (!counts_allocations()) return;
    std::array<std::size_t, 1000> by_runner{};
    bare_target target{[&](const Order& order) { by_runner.at(static_cast<std::size_t>(order.id)) = allocations; }};
    const live::manual_clock clock{today};
    feeds_type feeds{target, {.clock = &clock}};
    live::runner running{feeds, {.queue_capacity = 16}};
    auto feed = running.add_source();
    const std::size_t before = allocations;
    for (int i = 0; i < std::ssize(by_runner); ++i) feed.push(Order{at(i * 1us), i});
    CHECK(allocations == before);
    running.stop();
    CHECK(by_runner.front() != 0);
    CHECK(by_runner.back() == by_runner.front());
}
