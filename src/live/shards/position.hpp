// The order in which one engine would do all the work, and how a thread tells the others how far it has come.
#pragma once

#include <array>
#include <atomic>
#include <bit>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <vigil/core/time.hpp>
#include <vigil/live/queue.hpp>

namespace vigil::live::detail {

inline constexpr std::uint64_t beyond_all = ~std::uint64_t{0};

// An input, an instant or an emitted event.
struct step {
    std::uint64_t tick = 0;  // an input has two: one for the instants before it, and then its own
    timestamp time = vigil::detail::dawn;
    std::uint64_t emitted = 0;  // rises with each emitted event, and is 0 for their first cause

    auto operator<=>(const step&) const = default;
};

struct position {
    step at;
    std::uint64_t part = 0;
    std::array<std::uint64_t, 3> rank{};  // of a key or an instance
    std::uint64_t lane = 0;               // so that no two are equal

    auto operator<=>(const position&) const = default;
};

// A position before which its one writer has nothing left to do. Mostly the tick is enough, and that costs one store.
// The rest is under a sequence lock, and a reader that meets the writer makes do with the tick.
class beacon {
public:
    void reach(std::uint64_t tick) { tick_.store(tick, std::memory_order_release); }

    void show(const position& reached) {
        const std::uint64_t version = version_.load(std::memory_order_relaxed);
        const auto given = std::bit_cast<words>(reached);
        version_.store(version + 1, std::memory_order_relaxed);
        for (std::size_t i = 0; i < given.size(); ++i) words_[i].store(given[i], std::memory_order_release);
        version_.store(version + 2, std::memory_order_release);
        reach(reached.at.tick);
    }

    std::uint64_t tick() const { return tick_.load(std::memory_order_acquire); }

    position read() const {
        const position rough{{tick()}};
        const std::uint64_t version = version_.load(std::memory_order_acquire);
        words found{};
        for (std::size_t i = 0; i < found.size(); ++i) found[i] = words_[i].load(std::memory_order_acquire);
        if (version % 2 != 0 || version_.load(std::memory_order_relaxed) != version) return rough;
        const auto exact = std::bit_cast<position>(found);
        return exact.at.tick >= rough.at.tick ? exact : rough;
    }

private:
    using words = std::array<std::uint64_t, sizeof(position) / sizeof(std::uint64_t)>;

    alignas(apart) std::atomic<std::uint64_t> tick_{0};
    alignas(apart) std::atomic<std::uint64_t> version_{0};
    std::array<std::atomic<std::uint64_t>, std::tuple_size_v<words>> words_{};
};

}  // namespace vigil::live::detail
