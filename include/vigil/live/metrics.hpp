// Numbers that one thread writes, at the cost of a plain store, and any thread reads.
#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <chrono>
#include <cstddef>
#include <cstdint>

namespace vigil::live {

template <class T>
class gauge {
public:
    void set(T value) { value_.store(value, std::memory_order_relaxed); }
    [[nodiscard]] T value() const { return value_.load(std::memory_order_relaxed); }

private:
    std::atomic<T> value_{};
};

class counter {
public:
    void add(std::uint64_t amount = 1) { total_.set(total_.value() + amount); }
    [[nodiscard]] std::uint64_t value() const { return total_.value(); }

private:
    gauge<std::uint64_t> total_;
};

// Durations, in eight buckets to each doubling.
class histogram {
public:
    void record(std::chrono::nanoseconds span) {
        span = std::max(span, span.zero());
        buckets_[bucket_of(span)].add();
        seconds_.set(seconds_.value() + std::chrono::duration<double>{span}.count());
    }

    [[nodiscard]] std::uint64_t count() const { return count_up_to(std::chrono::nanoseconds::max()); }
    [[nodiscard]] std::chrono::duration<double> sum() const { return std::chrono::duration<double>{seconds_.value()}; }

    // Exact where `span` is a power of two.
    [[nodiscard]] std::uint64_t count_up_to(std::chrono::nanoseconds span) const;

    // For a share from 0 to 1. It is at most an eighth too high, and zero if nothing has been recorded.
    [[nodiscard]] std::chrono::nanoseconds quantile(double share) const;

private:
    static constexpr std::size_t per_doubling = 8;

    // A bucket includes its upper end, as Prometheus's do.
    static std::size_t bucket_of(std::chrono::nanoseconds span) {
        const auto below = static_cast<std::uint64_t>(std::max<std::int64_t>(span.count(), 1) - 1);
        const auto doublings = static_cast<std::size_t>(std::bit_width(below / (2 * per_doubling)));
        return doublings * per_doubling + (below >> doublings);
    }
    static std::chrono::nanoseconds upper_end(std::size_t bucket);

    std::array<counter, 61 * per_doubling> buckets_;
    gauge<double> seconds_;
};

}  // namespace vigil::live
