// The four ways in which a view lets events go.
#pragma once

#include <chrono>
#include <cstdint>
#include <vigil/core/time.hpp>
#include <vigil/pattern/span.hpp>

namespace vigil::detail {

struct no_window {};

template <class Span>
struct time_window {
    static constexpr bool slides = true;
    static constexpr bool timed = true;

    Span span;

    void validate(const validator& valid) const { span.validate(valid, "last"); }
    std::string describe() const { return fmt::format("last({})", span.describe()); }
    bool operator==(const time_window&) const = default;
};

struct length_window {
    static constexpr bool slides = true;
    static constexpr bool timed = false;

    std::int64_t length;

    void validate(const validator& valid) const {
        valid.require(length > 0 && length <= 1'000'000'000, "last", "needs a count from 1 to 1,000,000,000");
    }
    std::string describe() const { return fmt::format("last({})", length); }
    bool operator==(const length_window&) const = default;
};

struct latest_window {
    static constexpr bool slides = false;
    static constexpr bool timed = false;

    static void validate(const validator&) {}
    static std::string describe() { return "latest()"; }
    bool operator==(const latest_window&) const = default;
};

// The multiples of a length since the epoch.
struct multiples {
    std::chrono::nanoseconds length;

    timestamp next_after(timestamp now) const {
        const std::chrono::nanoseconds past = now.time_since_epoch() % length;
        return later_by(now, past.count() < 0 ? -past : length - past);
    }
    void validate(const validator& valid, std::string_view what) const { fixed_span{length}.validate(valid, what); }
    std::string describe() const { return detail::describe(length); }
    bool operator==(const multiples&) const = default;
};

template <class Span>
struct batch_window {
    static constexpr bool slides = false;
    static constexpr bool timed = true;

    Span span;

    void validate(const validator& valid) const { span.validate(valid, "batch"); }
    std::string describe() const { return fmt::format("batch({})", span.describe()); }
    bool operator==(const batch_window&) const = default;
};

template <class Window>
concept batched = Window::timed && !Window::slides;

}  // namespace vigil::detail
