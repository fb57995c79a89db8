// The latest answer of a calendar, and the times for which it holds.
#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <vigil/core/inline.hpp>
#include <vigil/core/time.hpp>

namespace vigil::calendar::detail {

// Unsigned, so that sums and differences of any two times wrap instead of overflowing.
constexpr std::uint64_t to_word(timestamp time) { return static_cast<std::uint64_t>(time.time_since_epoch().count()); }
constexpr timestamp to_time(std::uint64_t word) {
    return timestamp{timestamp::duration{static_cast<std::int64_t>(word)}};
}

// A sequence lock, because one const value may be asked by many threads. Nobody waits: a reader that meets a writer
// works the answer out itself, and a second writer keeps nothing.
template <std::size_t Words>
class memo {
public:
    using answer = std::array<std::uint64_t, Words>;

    // A copy starts empty, so copying reads nothing that another thread could be writing.
    memo() = default;
    memo(const memo&) noexcept {}
    memo& operator=(const memo&) noexcept {  // NOLINT(bugprone-unhandled-self-assignment): forgetting is always safe
        length_.store(0, std::memory_order_relaxed);
        return *this;
    }

    VIGIL_INLINE bool recall(timestamp time, answer& found) const {
        const std::uint64_t version = version_.load(std::memory_order_acquire);
        const std::uint64_t length = length_.load(std::memory_order_acquire);
        if (to_word(time) - from_.load(std::memory_order_acquire) >= length) return false;
        for (std::size_t i = 0; i < Words; ++i) found[i] = answer_[i].load(std::memory_order_acquire);
        return version_.load(std::memory_order_relaxed) == version;
    }

    // The length is zero while the rest changes, so a reader that starts meanwhile misses.
    void keep(timestamp from, timestamp until, const answer& found) {
        if (writing_.exchange(true, std::memory_order_acquire)) return;
        length_.store(0, std::memory_order_relaxed);
        version_.store(version_.load(std::memory_order_relaxed) + 1, std::memory_order_release);
        from_.store(to_word(from), std::memory_order_release);
        for (std::size_t i = 0; i < Words; ++i) answer_[i].store(found[i], std::memory_order_release);
        length_.store(to_word(until) - to_word(from), std::memory_order_release);
        writing_.store(false, std::memory_order_release);
    }

private:
    std::atomic<std::uint64_t> version_{0};
    std::atomic<std::uint64_t> length_{0};
    std::atomic<std::uint64_t> from_{0};
    std::array<std::atomic<std::uint64_t>, Words> answer_{};
    std::atomic<bool> writing_{false};
};

}  // namespace vigil::calendar::detail
