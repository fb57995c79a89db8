// What can go wrong, and how it is held back until the engine is whole again.
#pragma once

#include <fmt/chrono.h>
#include <fmt/format.h>

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>
#include <vigil/core/inline.hpp>
#include <vigil/core/time.hpp>

namespace vigil {

enum class error_kind {
    invalid_rule,     // a duration, count or name that cannot be right
    late_event,       // older than the engine's time
    far_ahead,        // further ahead of the engine's time than is plausible
    attempt_limit,    // an attempt was not opened
    chain_limit,      // a chain of emitted events was cut
    condition_threw,  // or a field, a computed duration or an aggregate did
    callback_threw,
    refused,     // a command for a scenario, a subscription or an agent cannot be carried out, and has changed nothing
    unexpected,  // a reply or a continuation that nothing is waiting for
    overflow,    // a mailbox or a queue is full
    storage,     // the history could not be read or written
};

namespace detail {
class fault_log;
}

class error : public std::runtime_error {
public:
    error(error_kind kind, std::string_view rule, const std::string& problem, std::exception_ptr thrown = {})
        : std::runtime_error(rule.empty() ? problem : fmt::format("rule \"{}\": {}", rule, problem)),
          kind_(kind),
          rule_(rule),
          thrown_(std::move(thrown)) {}

    // The first of several errors, standing for all `count` of them.
    error(const error& first, std::vector<error> others, std::size_t count)
        : std::runtime_error(first.what() + and_more(static_cast<std::uint32_t>(count - 1))),
          kind_(first.kind_),
          more_(static_cast<std::uint32_t>(count - 1)),
          rule_(first.rule_),
          thrown_(first.thrown_),
          others_(std::move(others)) {}

    error_kind kind() const { return kind_; }
    // Empty when no one rule is concerned, as with a late event.
    const std::string& rule() const { return rule_; }
    // What the user's code threw, if it did.
    const std::exception_ptr& thrown() const { return thrown_; }
    const std::vector<error>& others() const { return others_; }

private:
    friend class detail::fault_log;

    static std::string and_more(std::uint32_t more) { return fmt::format(" (and {} more)", more); }

    // For one that stands for several: the first of them, as it was.
    error first() const {
        std::string text = what();
        text.resize(text.size() - and_more(more_).size());
        error alone{kind_, {}, text, thrown_};
        alone.rule_ = rule_;
        return alone;
    }

    error_kind kind_;
    std::uint32_t more_ = 0;  // of which `others_` may be only the first
    std::string rule_;
    std::exception_ptr thrown_;
    std::vector<error> others_;
};

namespace detail {

template <class Exception>
[[noreturn, gnu::cold, gnu::noinline]] void raise(const Exception& problem) {
#if __cpp_exceptions
    throw problem;
#else
    std::fprintf(stderr, "vigil: %s\n", problem.what());
    std::abort();
#endif
}

template <class Exception>
[[noreturn, gnu::cold, gnu::noinline]] void raise(const char* problem) {
    raise(Exception{problem});
}

// Runs the user's code; `on_throw` is called while its exception is the current one.
template <class Action, class OnThrow>
VIGIL_INLINE void attempt_to(Action&& action, [[maybe_unused]] OnThrow&& on_throw) {
#if __cpp_exceptions
    try {
        action();
    } catch (...) {
        on_throw();
    }
#else
    action();
#endif
}

// For a look ahead: whatever the user's code throws here it throws again when the engine runs it, and is reported then.
VIGIL_INLINE void quietly(const auto& action) {
    attempt_to(action, [] {});
}

[[gnu::cold]] inline std::string current_exception_text() {
#if __cpp_exceptions
    try {
        throw;
    } catch (const std::exception& thrown) {
        return thrown.what();
    } catch (...) {
        return "something that is not a std::exception";
    }
#else
    return {};
#endif
}

// ISO 8601 in UTC. fmt 9 would print local time and drop the fraction, and its date formatter is slow to compile.
inline std::string iso_time(timestamp time) {
    const auto second = std::chrono::floor<std::chrono::seconds>(time);
    const auto day = std::chrono::floor<std::chrono::days>(second);
    const std::chrono::year_month_day date{day};
    const std::chrono::hh_mm_ss clock{second - day};
    constexpr std::int64_t per_second = 1'000'000'000;
    return fmt::format("{}-{:02}-{:02}T{:02}:{:02}:{:02}.{:09}Z", int{date.year()}, unsigned{date.month()},
                       unsigned{date.day()}, clock.hours().count(), clock.minutes().count(), clock.seconds().count(),
                       (time.time_since_epoch().count() % per_second + per_second) % per_second);
}

}  // namespace detail
}  // namespace vigil
