// A request's way to its service and the reply's way back, each through the hooks that take its type.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <type_traits>
#include <utility>
#include <variant>
#include <vigil/agent/options.hpp>
#include <vigil/agent/ticket.hpp>

namespace vigil::detail::agents {

template <class Signature>
struct signature_traits;
template <class Result, class... Parameters>
struct signature_traits<std::function<Result(Parameters...)>> {
    using result = std::remove_cvref_t<Result>;
    using parameters = types<std::remove_cvref_t<Parameters>...>;
};

// A generic callable has no parameters to tell.
template <class Function>
struct signature_of {
    using result = void;
    using parameters = types<>;
};
template <class Function>
    requires requires(Function function) { std::function{std::move(function)}; }
struct signature_of<Function> : signature_traits<decltype(std::function{std::declval<Function>()})> {};
template <class Function>
struct signature_of<emitter<Function>> : signature_of<Function> {
    using result = void;
};

// What an emitter returns is emitted, and so is neither a reply nor a converted value.
template <class Function, class... Arguments>
decltype(auto) invoke_or_emit(callback<Function>& function, [[maybe_unused]] engine_core& core,
                              Arguments&&... arguments) {
    if constexpr (is_kind<Function, emitter>) {
        function.call(core, arguments...);
    } else {
        return std::invoke(function.get(), std::forward<Arguments>(arguments)...);
    }
}

// While old inputs warm a rule up, no request may reach the outside world a second time.
template <class Function>
bool is_muted(const engine_core& core) {
    return !is_kind<Function, emitter> && core.muted;
}

template <class Request>
struct serves {};

template <class Function, class Parameters = typename signature_of<Function>::parameters>
struct service {
    static_assert(for_type<Function, false>,
                  "a service names its types: it takes (Request) and returns the reply, or takes (Request, "
                  "ticket<Id, Reply>) to answer later.");
};

template <class Function, class Request>
struct service<Function, types<Request>> : serves<Request> {
    using returned = typename signature_of<Function>::result;
    using reply_type = std::conditional_t<std::is_void_v<returned>, std::monostate, returned>;
    using request_type = Request;
    using late_events = types<>;

    callback<Function> function;

    // NOLINTNEXTLINE(performance-unnecessary-value-param): a service may take its request by value
    std::optional<reply_type> ask(Request request, engine_core& core, const auto&...) {
        if constexpr (std::is_void_v<returned>) {
            if (!is_muted<Function>(core)) invoke_or_emit(function, core, std::move(request));
            return reply_type{};
        } else {
            if (is_muted<Function>(core)) return std::nullopt;
            return std::optional<reply_type>{std::in_place, invoke_or_emit(function, core, std::move(request))};
        }
    }
};

template <class Function, class Request, class Id, class Reply>
struct service<Function, types<Request, ticket<Id, Reply>>> : serves<Request> {
    using returned = typename signature_of<Function>::result;
    using reply_type = Reply;
    using request_type = Request;
    using late_events = types<reply<Id, Reply>>;

    static_assert(std::is_void_v<returned> || std::is_convertible_v<returned, std::optional<Reply>>,
                  "a service that takes a ticket returns nothing, or a std::optional of the reply if it may know that "
                  "at once.");

    callback<Function> function;

    // Nothing if the reply is to come later.
    template <class Agent>
    std::optional<Reply> ask(Request request, engine_core& core, const Agent& agent, std::uint32_t kind,
                             std::int64_t number) {
        static_assert(std::is_same_v<Agent, Id>,
                      "a service's ticket<Id, Reply> needs the type of the agent's id as Id.");
        if (is_muted<Function>(core)) return std::nullopt;
        if constexpr (std::is_void_v<returned>) {
            invoke_or_emit(function, core, std::move(request), ticket<Id, Reply>{agent, kind, number});
            return std::nullopt;
        } else {
            return invoke_or_emit(function, core, std::move(request), ticket<Id, Reply>{agent, kind, number});
        }
    }
};

struct on_the_way_out {};
struct on_the_way_back {};

template <class Way, class Function>
struct hook {
    using parameters = typename signature_of<Function>::parameters;

    // One that names a type takes that alone, and not whatever converts to it.
    template <class Value, class Id>
    static constexpr bool takes = size_of<parameters> != 0 ? index_in<parameters, Value> == 0
                                                           : std::is_invocable_v<Function&, Value&, const Id&> ||
                                                                 std::is_invocable_v<Function&, Value&>;

    callback<Function> function;

    template <class Value, class Id>
    decltype(auto) operator()(Value& value, [[maybe_unused]] const Id& agent, engine_core& core) {
        if constexpr (std::is_invocable_v<Function&, Value&, const Id&>) {
            return invoke_or_emit(function, core, value, agent);
        } else {
            static_assert(for_type<Value, std::is_invocable_v<Function&, Value&>>,
                          "a hook takes a request or a reply, and after that the agent's id if it wants it.");
            return invoke_or_emit(function, core, value);
        }
    }
};

template <class Option, class Way, class Value, class Id>
inline constexpr bool is_hook_for = false;
template <class Way, class Function, class Value, class Id>
inline constexpr bool is_hook_for<hook<Way, Function>, Way, Value, Id> = hook<Way, Function>::template takes<Value, Id>;

// What a hook returns, if anything, takes the value's place.
template <class Way, std::size_t I = 0, class Value, class Id, class... Options>
auto through_hooks(Value value, [[maybe_unused]] const Id& agent, [[maybe_unused]] tuple<Options...>& options,
                   [[maybe_unused]] engine_core& core) {
    if constexpr (I == sizeof...(Options)) {
        return value;
    } else if constexpr (!is_hook_for<nth<I, Options...>, Way, Value, Id>) {
        return through_hooks<Way, I + 1>(std::move(value), agent, options, core);
    } else if constexpr (std::is_void_v<decltype(hana::at_c<I>(options)(value, agent, core))>) {
        hana::at_c<I>(options)(value, agent, core);
        return through_hooks<Way, I + 1>(std::move(value), agent, options, core);
    } else {
        return through_hooks<Way, I + 1>(hana::at_c<I>(options)(value, agent, core), agent, options, core);
    }
}

// The types that a step's request has on its way.
template <class Request, class Id, class Options>
struct route {
    template <class Way, class Value>
    using hooked = decltype(through_hooks<Way>(std::declval<Value>(), std::declval<const Id&>(),
                                               std::declval<Options&>(), std::declval<engine_core&>()));

    using sent = hooked<on_the_way_out, Request>;
    static_assert(for_type<sent, has_option<serves<sent>, Options>>,
                  "a step calls with a request that no service takes: give the agent a service for it.");

    // Without one, any service will do, and spares the user more errors.
    using stand_in = tuple<service<void (*)(sent)>>;
    using server = option_type<serves<sent>, std::conditional_t<has_option<serves<sent>, Options>, Options, stand_in>>;
    using answered = typename server::reply_type;
    using received = hooked<on_the_way_back, answered>;
    using late_events = typename server::late_events;
};

// The replies to one call. Its requests are numbered from `first`, and `awaited` has a bit for each that is still out.
template <class... Routes>
struct gathering {
    template <std::size_t I>
    using route_at = nth<I, Routes...>;
    using late_events = joined<typename Routes::late_events...>;

    static constexpr std::size_t size = sizeof...(Routes);

    std::int64_t first = 0;
    std::uint64_t awaited = 0;
    tuple<std::optional<typename Routes::received>...> replies;

    void persist(auto& archive) {
        archive(first, awaited);
        hana::for_each(replies, [&](auto& each) {
            if (archive.count(each ? 1 : 0) != 0) archive.by_name(each ? *each : each.emplace());
        });
    }
};

}  // namespace vigil::detail::agents
