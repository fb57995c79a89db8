// A match as callbacks and callable conditions see it: a view of what an attempt has bound.
#pragma once

#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>
#include <vigil/condition/reads.hpp>
#include <vigil/core/time.hpp>

namespace vigil::detail {

// What an expression outside a pattern is checked against.
template <class Layers>
struct place_of_match {
    using layers = Layers;
};

// The reading half of a match. Self has bound() and host().
template <class Self, class Layers>
class match_reader {
public:
    using bindings = typename Layers::all;

    // const T& where the name is certainly bound, const T* where it may not be, and a span where it repeats.
    template <named Step>
    decltype(auto) operator[](const Step&) const {
        using name = typename Step::name;
        [[maybe_unused]] const first_misuse<if_unreadable<name, place_of_match<Layers>>> verdict{};
        if constexpr (Layers::template arity_of<name> == arity::absent) {
            return *static_cast<const typename name::event*>(nullptr);  // never compiles; spares the user more errors
        } else {
            const auto& slot = self().bound().template slot<name>();
            if constexpr (Layers::template arity_of<name> == arity::one) {
                return slot.latest();
            } else if constexpr (Layers::template arity_of<name> == arity::optional) {
                return slot.arrival() != 0 ? &slot.latest() : nullptr;
            } else {
                return slot.events();
            }
        }
    }

    template <expression Expression>
    auto operator[](const Expression& wanted) const {
        [[maybe_unused]] const first_misuse<misuses_in<Expression, place_of_match<Layers>>> verdict{};
        const auto value = wanted.eval(reading{self().bound(), no_candidate{}, self().host()});
        if (!is_known(value)) [[unlikely]] {
            refuse_unknown(wanted);
        }
        return as_common<common_value<known_type<decltype(value)>>>(known(value));
    }

    template <any_field Field>
    auto operator[](Field) const {
        static_assert(for_type<Field, false>, "m[f] does not say which event: write m[step[f]], or m[step].member.");
    }

    template <std::convertible_to<std::string_view> Text>
    auto operator[](const Text&) const {
        static_assert(for_type<Text, false>, "a match is read by the step, not by its name: write m[order].");
    }

    bool operator[](const periodic auto& period) const { return period.stretch_at(time()).on; }

    // Calls visit(name, events, repeats) for each step in order, with a span of what it has bound.
    void for_each_step(auto&& visit) const {
        for_each_type<bindings>([&]<class Binding> {
            using name = typename Binding::name;
            visit(name::text.view(), self().bound().template slot<name>().events(), Binding::count == arity::many);
        });
    }

    timestamp time() const { return self().host().now(); }
    const auto& key() const { return self().host().key(); }
    std::string_view rule_name() const { return self().host().rule_name(); }

    // The name of the scenario's instance; empty outside a scenario.
    std::string_view instance() const { return self().host().instance(); }

private:
    [[noreturn, gnu::cold, gnu::noinline]] static void refuse_unknown(const auto& wanted) {
        raise(std::domain_error{describe(wanted) +
                                " is unknown in this match; ask m[exists(...)] first, or use value_or"});
    }

    const Self& self() const { return static_cast<const Self&>(*this); }
};

template <class Event>
struct owned_slot {
    std::vector<Event> run;
    arrival_number number = 0;

    arrival_number arrival() const { return number; }
    const Event& latest() const { return run.back(); }
    std::span<const Event> events() const { return run; }
};

// The host of a match that was made earlier. The views have moved on, so it has none.
template <class Key, class Text>
struct past_host {
    timestamp at;
    Key owner;
    Text rule;
    Text running_in;

    timestamp now() const { return at; }
    const Key& key() const { return owner; }
    std::string_view rule_name() const { return rule; }
    std::string_view instance() const { return running_in; }
};

// A copy of a match that may outlive the callback and the engine. It has the events, but not the views.
template <class Bindings, class Key>
class owned_match;

template <class... Bindings, class Key>
class owned_match<types<Bindings...>, Key>
    : public match_reader<owned_match<types<Bindings...>, Key>, layer<types<Bindings...>>> {
struct slots : named_slot<typename Bindings::name, owned_slot<typename Bindings::name::event>>... {};

    using facts = past_host<Key, std::string>;

public:
    template <class Match>
        requires std::is_same_v<typename Match::bindings, types<Bindings...>>
    owned_match(const Match& source)  // as a string is made from a view of one
        : facts_{source.time(), source.key(), std::string{source.rule_name()}, std::string{source.instance()}} {
        [[maybe_unused]] const auto copy = [](const auto& from, auto& to) {
            to = {{from.events().begin(), from.events().end()}, from.arrival()};
        };
        (copy(source.bound().template slot<typename Bindings::name>(), slot_of<typename Bindings::name>(slots_)), ...);
    }

    auto bound() const { return scope<layer<types<Bindings...>>, frame_chain<const slots>>{{slots_}}; }
    const facts& host() const { return facts_; }

private:
    slots slots_;
    facts facts_;
};

template <class Scope, class Host>
class match : public match_reader<match<Scope, Host>, typename Scope::layers> {
public:
    match(Scope bound, const Host& host) : bound_(bound), host_(host) {}

    auto to_owned() const {
        return owned_match<typename Scope::layers::all, std::remove_cvref_t<decltype(host_.key())>>{*this};
    }

    Scope bound() const { return bound_; }
    const Host& host() const { return host_; }

private:
    Scope bound_;
    const Host& host_;
};

// One that binds nothing.
template <class Host>
using bare_match = match<scope<>, Host>;

}  // namespace vigil::detail
