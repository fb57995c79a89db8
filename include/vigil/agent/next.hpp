// What a step decides: go to a state, finish or fail.
#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vigil/agent/waits.hpp>
#include <vigil/core/label.hpp>

namespace vigil {
namespace detail::agents {

// A type's name without its namespaces, which compilers spell differently.
template <class T>
constexpr std::string_view short_name() {
    constexpr std::string_view full = type_name<T>();
    return full.substr(full.rfind(':', full.find('<')) + 1);
}

template <class State>
struct going {
    State state;
};

template <class Result>
struct finishing {
    Result result;
};

template <class Error>
struct failing {
    Error error;
};

template <class Step>
inline constexpr bool is_decision = false;
template <class T>
inline constexpr bool is_decision<going<T>> = true;
template <class T>
inline constexpr bool is_decision<finishing<T>> = true;
template <class T>
inline constexpr bool is_decision<failing<T>> = true;

template <class Result, class Error, class... States>
class [[nodiscard]] next_step {
    static_assert(sizeof...(States) > 0 && size_of<distinct<types<States...>>> == sizeof...(States),
                  "states<...> needs each state once, and begins with the one in which an agent starts.");

    template <class State>
    static auto chosen(going<State>&& step) {
        static_assert(for_type<State, has<types<States...>, State>>,
                      "go_to names a state that the machine does not list: add it to states<...>.");
        if constexpr (has<types<States...>, State>) {
            return std::move(step);
        } else {
            return failing<Error>{};  // spares the user more errors
        }
    }

    template <class Given>
    static finishing<Result> chosen(finishing<Given>&& step) {
        static_assert(std::is_convertible_v<Given, Result>,
                      "finish needs the machine's result: name its type in states<...>::ending_in<Result>.");
        return {static_cast<Result>(std::move(step.result))};
    }

    template <class Given>
    static failing<Error> chosen(failing<Given>&& step) {
        static_assert(std::is_constructible_v<Error, Given>,
                      "fail needs text, or the error type that is named in states<...>::ending_in<Result, Error>.");
        return {static_cast<Error>(std::move(step.error))};
    }

    template <any_wait Wait>
    static failing<Error> chosen(const Wait&) {
        static_assert(for_type<Wait, false>,
                      "only an enter step that returns auto can wait: go_to a state whose enter returns this wait.");
        return {};
    }

public:
    using state_types = types<States...>;
    using result_type = Result;
    using error_type = Error;

    static constexpr std::string_view state_names[] = {short_name<States>()...};

    template <class OtherResult, class OtherError = std::string>
    using ending_in = next_step<OtherResult, OtherError, States...>;

    template <class Step>
        requires is_decision<Step> || any_wait<Step>
    next_step(Step step) : choice(chosen(std::move(step))) {}

    std::variant<going<States>..., finishing<Result>, failing<Error>> choice;
};

template <class Machine>
concept declares_next = requires { typename Machine::next::state_types; };

}  // namespace detail::agents

// A machine declares `using next = states<First, ...>::ending_in<Result>`, and its steps return that.
template <class... States>
using states = detail::agents::next_step<std::monostate, std::string, States...>;

template <class State>
[[nodiscard]] detail::agents::going<State> go_to(State state) {
    return {std::move(state)};
}

template <class Result = std::monostate>
[[nodiscard]] detail::agents::finishing<Result> finish(Result result = {}) {
    return {std::move(result)};
}

template <class Error>
[[nodiscard]] detail::agents::failing<Error> fail(Error error) {
    return {std::move(error)};
}

}  // namespace vigil
