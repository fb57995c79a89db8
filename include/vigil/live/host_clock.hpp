// The two clocks of the machine, and a stand-in for tests.
#pragma once

#include <vigil/core/time.hpp>

#include <atomic>
#include <chrono>

namespace vigil::live {

// A reading of a clock that never steps.
using instant = std::chrono::time_point<std::chrono::steady_clock, std::chrono::nanoseconds>;

// Any thread may read one.
class host_clock {
public:
    virtual ~host_clock() = default;

    [[nodiscard]] virtual instant steady() const = 0;
    [[nodiscard]] virtual timestamp system() const = 0;

    [[nodiscard]] static const host_clock& real();
};

class manual_clock final : public host_clock {
public:
    explicit manual_clock(timestamp start) : start_(start) {}

    void advance(std::chrono::nanoseconds span) { elapsed_ += span.count(); }
    // Sets the system clock forwards or back, as an administrator would.
    void step(std::chrono::nanoseconds span) { stepped_ += span.count(); }

    [[nodiscard]] instant steady() const override { return instant{std::chrono::nanoseconds{elapsed_}}; }
    [[nodiscard]] timestamp system() const override { return start_ + std::chrono::nanoseconds{elapsed_ + stepped_}; }

private:
    timestamp start_;
    std::atomic<std::chrono::nanoseconds::rep> elapsed_{0};
    std::atomic<std::chrono::nanoseconds::rep> stepped_{0};
};

namespace detail {

using std::chrono::nanoseconds;

// Stamps lie between these, and spans up to `for_ever`, so that no sum or difference of them overflows.
inline constexpr timestamp long_ago = std::chrono::sys_days{std::chrono::year{1900} / 1 / 1};
inline constexpr timestamp far_off = std::chrono::sys_days{std::chrono::year{2150} / 1 / 1};
inline constexpr nanoseconds for_ever = std::chrono::years{10};
inline constexpr instant not_yet{-for_ever};

// By value, like `sooner`: std::max's references would send both through memory.
template <class T>
constexpr T greater_of(T a, T b) {
    return a < b ? b : a;
}
using vigil::detail::sooner;

constexpr bool is_in_range(timestamp time) { return time > long_ago && time < far_off; }

}  // namespace detail
}  // namespace vigil::live
