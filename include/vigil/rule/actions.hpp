// What a rule does with its matches and failures: then, otherwise, emit and keep. Its other settings are actions too.
#pragma once

#include <cstdint>
#include <functional>
#include <iterator>
#include <memory>
#include <type_traits>
#include <utility>
#include <variant>
#include <vigil/condition/value.hpp>
#include <vigil/core/engine_core.hpp>
#include <vigil/core/event_time.hpp>

namespace vigil::detail {

template <class T>
concept event_range = !stamped<std::remove_cvref_t<T>> && requires(T& range) {
    std::ranges::begin(range);
    std::ranges::end(range);
};

template <class Emitted>
void post_each(Emitted&& emitted, engine_core& core) {
    using plain = std::remove_cvref_t<Emitted>;
    if constexpr (is_optional<plain>) {
        if (emitted) post_each(*std::forward<Emitted>(emitted), core);
    } else if constexpr (is_kind<plain, std::variant>) {
        std::visit([&](const auto& event) { post_each(event, core); }, emitted);
    } else if constexpr (event_range<Emitted>) {
        for (const auto& each : emitted) post_each(each, core);
    } else {
        core.emit(std::forward<Emitted>(emitted));
    }
}

// A callback whose result is emitted.
template <class Function>
struct emitter {
    Function function;

    template <class... Arguments>
        requires std::is_invocable_v<Function&, const Arguments&...>
    decltype(auto) operator()(const Arguments&... arguments) {
        static_assert(
            !std::is_void_v<std::invoke_result_t<Function&, const Arguments&...>>,
            "emit needs a callable that turns the match into an event, an optional one or a range: return one.");
        return std::invoke(function, arguments...);
    }
};

template <class Function, class... Arguments>
concept takes = std::is_invocable_v<Function&, const Arguments&...>;

// Rules are values, so a callback that cannot be copied is shared by the copies.
template <class Function>
class callback {
public:
    explicit callback(Function function) : held_(hold(std::move(function))) {}

    // Arguments that it does not take are for the caller to refuse.
    template <class... Arguments>
    void call([[maybe_unused]] engine_core& core, [[maybe_unused]] const Arguments&... arguments) {
        if constexpr (takes<Function, Arguments...>) {
            if constexpr (is_kind<Function, emitter> && !std::is_void_v<decltype(std::invoke(get(), arguments...))>) {
                post_each(get()(arguments...), core);
            } else if (!core.muted) [[likely]] {
                std::invoke(get(), arguments...);
            }
        }
    }

    Function& get() {
        if constexpr (std::copy_constructible<Function>) {
            return held_;
        } else {
            return *held_;
        }
    }

private:
    static auto hold(Function&& function) {
        if constexpr (std::copy_constructible<Function>) {
            return std::move(function);
        } else {
            return std::make_shared<Function>(std::move(function));
        }
    }

    std::conditional_t<std::copy_constructible<Function>, Function, std::shared_ptr<Function>> held_;
};

// An observer is an action that is also told of each event, and of each attempt as it opens, moves and ends.
// One that traces sees every attempt on its own, so the rule gives up the mechanisms that merge them.
enum class attention : std::uint8_t { none, counts, traces };

struct action_base {
    static constexpr attention observes = attention::none;
    static constexpr bool hears_failures = false;
    static constexpr bool hears_reports = false;
    static constexpr bool shapes_lifecycle = false;
    static constexpr bool enrols = false;
    static constexpr bool watches_views = false;

    using starters = types<>;
    using enders = types<>;
    using warns_at = types<>;

    static void on_join(const auto& /*rule*/, engine_core&) {}
    static void on_match(const auto&, engine_core&) {}
    static void on_failure(const auto&, engine_core&) {}
    static void on_report(const auto&, engine_core&) {}
    static void on_end(const auto&, engine_core&) {}
    static constexpr tuple<> expressions() { return {}; }

    // As it was written, if it is a setting.
    static std::string describe() { return {}; }
};

template <class Function>
struct then_action : action_base {
    callback<Function> function;

    template <class Match>
    void on_match(const Match& found, engine_core& core) {
        static_assert(takes<Function, Match>,
                      "then needs a callable that takes the match: write [](const auto& m) { ... }.");
        function.call(core, found);
    }
};

template <class Function>
struct otherwise_action : action_base {
    static constexpr bool hears_failures = true;

    callback<Function> function;

    template <class Failure>
    void on_failure(const Failure& failed, engine_core& core) {
        if constexpr (takes<Function, Failure>) {
            function.call(core, failed);
        } else {
            static_assert(
                takes<Function, Failure, decltype(failed.cause())>,
                "otherwise needs a callable that takes the attempt: write [](const auto& m, cause why) { ... }.");
            function.call(core, failed, failed.cause());
        }
    }
};

// Marks a rule whose attempts end with what holds it: a scenario's instance, or an agent.
struct stoppable : action_base {};

// Marks one that also hears just what that instance does, which a rule in a stack does not.
struct in_scenario : stoppable {};

// What the rule emits is seen outside its stack too.
struct exposure : action_base {
    static std::string describe() { return ".exposed()"; }
};

template <class... Expressions>
struct keep_action : action_base {
    tuple<Expressions...> kept;

    constexpr auto expressions() const { return kept; }
};

}  // namespace vigil::detail

namespace vigil {

// For any callback of a rule: what `function` returns is emitted, as it is by emit.
template <class Function>
[[nodiscard]] detail::emitter<Function> emitting(Function function) {
    return {std::move(function)};
}

}  // namespace vigil
