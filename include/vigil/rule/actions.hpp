// What a rule does with its matches and failures: then, otherwise, emit and keep.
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
inline constexpr bool is_variant = false;
template <class... Ts>
inline constexpr bool is_variant<std::variant<Ts...>> = true;

template <class T>
concept event_range = !stamped<std::remove_cvref_t<T>> && requires(T& range) {
    std::ranges::begin(range);
    std::ranges::end(range);
};

// Rules are values, so a callback that cannot be copied is shared by the copies.
template <class Function>
class callback {
public:
    explicit callback(Function function) : held_(hold(std::move(function))) {}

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

    static void on_join(const auto& /*rule*/, engine_core&) {}
    static void on_match(const auto&, engine_core&) {}
    static void on_failure(const auto&) {}
    static constexpr tuple<> expressions() { return {}; }
};

template <class Function>
struct then_action : action_base {
    callback<Function> function;

    template <class Match>
    void on_match(const Match& found, engine_core&) {
        static_assert(std::is_invocable_v<Function&, const Match&>,
                      "then needs a callable that takes the match: write [](const auto& m) { ... }.");
        if constexpr (std::is_invocable_v<Function&, const Match&>) std::invoke(function.get(), found);
    }
};

template <class Function>
struct otherwise_action : action_base {
    static constexpr bool hears_failures = true;

    callback<Function> function;

    template <class Failure>
    void on_failure(const Failure& failed) {
        if constexpr (std::is_invocable_v<Function&, const Failure&>) {
            std::invoke(function.get(), failed);
        } else {
            constexpr bool takes_cause = std::is_invocable_v<Function&, const Failure&, decltype(failed.cause())>;
            static_assert(
                takes_cause,
                "otherwise needs a callable that takes the attempt: write [](const auto& m, cause why) { ... }.");
            if constexpr (takes_cause) std::invoke(function.get(), failed, failed.cause());
        }
    }
};

template <class Emitted>
void post_each(Emitted&& emitted, engine_core& core) {
    using plain = std::remove_cvref_t<Emitted>;
    if constexpr (is_optional<plain>) {
        if (emitted) post_each(*std::forward<Emitted>(emitted), core);
    } else if constexpr (is_variant<plain>) {
        std::visit([&](const auto& event) { post_each(event, core); }, emitted);
    } else if constexpr (event_range<Emitted>) {
        for (const auto& each : emitted) post_each(each, core);
    } else {
        core.emit(std::forward<Emitted>(emitted));
    }
}

template <class Function>
struct emit_action : action_base {
    callback<Function> function;

    template <class Match>
    void on_match(const Match& found, engine_core& core) {
        constexpr bool makes_events =
            requires { requires !std::is_void_v<std::invoke_result_t<Function&, const Match&>>; };
        static_assert(
            makes_events,
            "emit needs a callable that turns the match into an event, an optional one or a range: return one.");
        if constexpr (makes_events) post_each(std::invoke(function.get(), found), core);
    }
};

struct cooldown_action : action_base {
    std::chrono::nanoseconds length;
};

template <class... Expressions>
struct keep_action : action_base {
    tuple<Expressions...> kept;

    constexpr auto expressions() const { return kept; }
};

}  // namespace vigil::detail
