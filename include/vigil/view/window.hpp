// The four ways in which a view lets events go.
#pragma once

#include <chrono>
#include <cstdint>
#include <vigil/core/time.hpp>
#include <vigil/pattern/span.hpp>

namespace vigil::detail {

struct no_window {};

struct time_window {
    static constexpr bool slides = true;
    static constexpr bool timed = true;

    std::chrono::nanoseconds length;

    timestamp leaves_at(timestamp now) const { return later_by(now, length); }
    void validate(const validator& valid) const {
        valid.require(length.count() > 0, "last", "needs a positive duration");
    }
    std::string describe() const { return fmt::format("last({})", detail::describe(length)); }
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

struct batch_window {
    static constexpr bool slides = false;
    static constexpr bool timed = true;

    std::chrono::nanoseconds length;

    // The next multiple of the length since the epoch.
    timestamp leaves_at(timestamp now) const {
        const std::chrono::nanoseconds past = now.time_since_epoch() % length;
        return later_by(now, past.count() < 0 ? -past : length - past);
    }
    void validate(const validator& valid) const {
        valid.require(length.count() > 0, "batch", "needs a positive duration");
    }
    std::string describe() const { return fmt::format("batch({})", detail::describe(length)); }
    bool operator==(const batch_window&) const = default;
};

}  // namespace vigil::detail
