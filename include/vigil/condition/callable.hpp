// The user's own callables as conditions. They are opaque, so they can be neither indexed nor printed.
#pragma once

#include <atomic>
#include <cstdint>
#include <cstring>
#include <functional>
#include <vigil/condition/match.hpp>

namespace vigil::detail {

inline std::uint64_t next_callable_number() {
    static std::atomic<std::uint64_t> last{0};
    return ++last;
}

template <class Self, class Function>
struct callable : leaf<Self> {
    Function function;
    std::uint64_t number;  // closures cannot be compared, so each is numbered, and its copies share the number

    constexpr explicit callable(Function given)
        : function(std::move(given)), number(std::is_constant_evaluated() ? 0 : next_callable_number()) {}

    template <class... Arguments>
    VIGIL_INLINE auto result_for(Arguments&... arguments) const {
        static_assert(!std::is_void_v<std::invoke_result_t<const Function&, Arguments&...>>,
                      "this callable returns nothing: return the condition's answer, or the span that it computes.");
        return std::invoke(function, arguments...);
    }

    bool same_as(const callable& other) const {
        if constexpr (std::is_empty_v<Function>) {
            return true;
        } else if constexpr (std::is_trivially_copyable_v<Function>) {
            if (number != 0 && number == other.number) return true;
            return std::memcmp(&function, &other.function, sizeof(Function)) == 0;  // NOLINT(*-memory-comparison)
        } else {
            return number == other.number;
        }
    }
};

// f(event)
template <class Function>
struct event_call : callable<event_call<Function>, Function> {
    using callable<event_call, Function>::callable;

    template <class Own>
    static constexpr inputs needs{.candidate = true};

    auto eval(const auto& reading) const { return this->result_for(reading.tested.event); }
};

// f(event, match) with a candidate, and f(match) without.
template <class Function, bool WithCandidate>
struct match_call : callable<match_call<Function, WithCandidate>, Function> {
    using callable<match_call, Function>::callable;

    template <class Own>
    static constexpr inputs needs{.candidate = WithCandidate, .bound = true, .views = true};

    template <class Name, class Own>
    static constexpr bool recalls = true;

    auto eval(const auto& reading) const {
        const match so_far{reading.bound, reading.host};
        if constexpr (WithCandidate) {
            constexpr bool fits =
                std::is_invocable_v<const Function&, decltype(reading.tested.event), decltype(so_far)&>;
            static_assert(in_step<decltype(reading.tested)::name::text, fits>,
                          "where needs a condition: pass an expression, or a const callable taking (const Event&) or "
                          "(const Event&, const auto& match).");
            if constexpr (fits) {
                return this->result_for(reading.tested.event, so_far);
            } else {
                return false;
            }
        } else {
            return this->result_for(so_far);
        }
    }
};

template <class Event, class Condition>
constexpr auto as_condition(Condition condition) {
    if constexpr (expression<Condition>) {
        return condition;
    } else if constexpr (std::is_same_v<Condition, bool> || periodic<Condition>) {
        return as_expression(condition);
    } else if constexpr (std::is_invocable_v<const Condition&, const Event&>) {
        return event_call<Condition>{std::move(condition)};
    } else {
        return match_call<Condition, true>{std::move(condition)};
    }
}

}  // namespace vigil::detail
