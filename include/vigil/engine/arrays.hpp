// Two ways through an array of one event type, each of which reads ahead of the event that is being taken.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vigil/core/engine_core.hpp>
#include <vigil/core/event_time.hpp>
#include <vigil/core/foresight.hpp>

namespace vigil::detail {

template <class Event>
void for_each_foreseen(std::span<const Event> all, auto& rules, const auto& visit) {
    constexpr std::size_t stint = 256;
    constexpr auto lead = static_cast<std::size_t>(sight::far);
    for (std::size_t start = 0; start < all.size(); start += stint) {
        const std::size_t stop = std::min(all.size(), start + stint);
        const std::size_t looks_until = all.size() > lead && rules.misses_cache() ? all.size() - lead : 0;
        for (std::size_t at = start; at < stop; ++at) {
            if (at < looks_until) {
                rules.template foresee<sight::far>(all[at + lead]);
                rules.template foresee<sight::near>(all[at + static_cast<std::size_t>(sight::near)]);
            }
            visit(all[at]);
        }
    }
}

// A bit for each event that a rule may want and for the last, which moves the clock; for all if any is out of order.
template <class Event>
VIGIL_INLINE std::uint64_t sift(std::span<const Event> block, auto& rules, const engine_core& core) {
    std::uint64_t wanted = ~std::uint64_t{0} >> (64 - block.size());
    quietly([&]() VIGIL_INLINED {
        std::uint64_t through = 0;
        int disorder = 0;
        timestamp before = dawn;
        for (std::size_t at = 0; at < block.size(); ++at) {
            through |= std::uint64_t{rules.lets_through(block[at])} << at;
            const timestamp time = time_of(block[at]);
            disorder += int{time < std::exchange(before, time)};
        }
        if (disorder == 0 && !core.busy()) wanted = through | std::bit_floor(wanted);
    });
    return wanted;
}

template <sight Sight, class Event>
VIGIL_INLINE void foresee_each(std::span<const Event> block, std::uint64_t wanted, auto& rules) {
    for (; wanted != 0; wanted &= wanted - 1)
        rules.template foresee<Sight>(block[static_cast<std::size_t>(std::countr_zero(wanted))]);
}

// Passes over the events that no rule wants, at one mispredicted branch for each block in place of one for each event.
template <class Event>
void for_each_sifted(std::span<const Event> all, auto& rules, const engine_core& core, const auto& visit) {
    constexpr std::size_t block_size = 64;
    const auto next_events = [&](std::size_t most) {
        const std::span first = all.first(std::min(most, all.size()));
        all = all.subspan(first.size());
        return first;
    };
    while (!all.empty()) {
        const std::span block = next_events(block_size);
        std::uint64_t wanted = sift(block, rules, core);
        const bool pays = std::popcount(wanted) < 48;
        if (rules.misses_cache()) {
            foresee_each<sight::far>(block, wanted, rules);
            foresee_each<sight::near>(block, wanted, rules);
        }
        for (const Event* next = block.data(); wanted != 0;) {
            const Event* const leap = &block[static_cast<std::size_t>(std::countr_zero(wanted))];
            // An event that is late, or that a deadline precedes, has an effect all the same.
            if ((core.now <= time_of(*next) && time_of(*leap) < core.quiet_until) || next == leap) [[likely]] {
                next = leap;
                wanted &= wanted - 1;
            }
            visit(*next++);
        }
        if (!pays) for_each_foreseen(next_events(32 * block_size), rules, visit);
    }
}

}  // namespace vigil::detail
