// event<T, "name"> completes at the first event of type T for which its condition holds.
#pragma once

#include <variant>
#include <vigil/pattern/context.hpp>

namespace vigil {
namespace detail {

template <class Name, expression Condition = always>
struct event_step : pattern_base<event_step<Name, Condition>> {
    using name = Name;
    using binds = types<binding<Name, arity::one>>;
    using binds_on_opening = binds;
    using closing_name = Name;
    using steady_steps = types<event_step>;
    using state = nothing<>;

    template <class Place>
    static constexpr bool waits_once = true;

    static constexpr bool can_open = true;
    static constexpr bool may_complete_at_start = false;

    Condition condition;

    constexpr explicit event_step(Condition given = {}) : condition(std::move(given)) {}

    template <class Field>
    constexpr auto operator[](Field) const {
        static_assert(in_step<Name::text, any_field<Field>>, "x[f] needs a field: declare one as field<&T::member>.");
        if constexpr (any_field<Field>) {
            static_assert(in_step<Name::text, Field::template covers<typename Name::event>>,
                          "this field is not one of this step's event type: add that type's member to field<...>.");
            return field_read<Name, Field>{};
        } else {
            return always{};
        }
    }

    template <any_field Field>
    constexpr auto operator()(Field) const {
        static_assert(for_type<Field, false>, "a step's field goes in square brackets: write order[qty].");
    }

    // A second where narrows the first.
    template <class Test>
    [[nodiscard]] constexpr auto where(Test test) const {
        auto added = as_condition<typename Name::event>(std::move(test));
        if constexpr (std::is_same_v<Condition, always>) {
            return event_step<Name, decltype(added)>{std::move(added)};
        } else {
            return event_step<Name, decltype(condition && added)>{condition && added};
        }
    }

    template <class First>
    constexpr auto where(const First&, const auto&, const auto&...) const {
        static_assert(for_type<First, false>, "where takes one condition: join them with && or ||.");
    }

    constexpr auto expressions() const { return hana::make_basic_tuple(condition); }

    template <class Place>
    using misuses =
        std::conditional_t<std::is_copy_constructible_v<typename Name::event>, misuses_in<Condition, Place, Name>,
                           types<misuse::event_not_copyable<Name::text>>>;

    std::string describe() const {
        const std::string step{Name::text.view()};
        return std::is_same_v<Condition, always> ? step
                                                 : fmt::format("{}.where({})", step, detail::describe(condition));
    }

    VIGIL_INLINE static outcome on_start(state&, const auto&) { return outcome::waiting(); }

    VIGIL_INLINE outcome on_input(state&, const auto& input, const auto& cx) const {
        if (!cx.can_bind(*this, input)) return outcome::waiting();
        cx.bind(*this, input);
        return outcome::completion().binding();
    }

    VIGIL_INLINE void waits(const state&, auto& agenda, const auto& cx) const { agenda.listen(*this, cx); }
};

template <class T>
inline constexpr bool is_event_step = false;
template <class Name, class Condition>
inline constexpr bool is_event_step<event_step<Name, Condition>> = true;

// What an operator listens to when it must see every input of a type.
template <class Input>
using any_input = event_step<step_name<Input, "">>;

template <class Inputs>
void overhear(auto& agenda, const auto& cx) {
    for_each_type<Inputs>([&]<class Input> { agenda.listen(any_input<Input>{}, cx); });
}

// No push could ever reach a step of the types that this refuses.
template <class Event, label Name>
struct declared_step {
    static_assert(!Name.view().empty(), "a step needs a name after its type: write event<Order, \"order\">.");
    static_assert(in_step<Name, std::is_same_v<Event, std::remove_cvref_t<Event>>>,
                  "a step takes the plain type of its event: leave out const and &.");
    static_assert(in_step<Name, !is_kind<Event, std::variant>>,
                  "a variant is pushed as the event that it holds: give each type a step, and join them with any_of.");
    using type = event_step<step_name<Event, Name>>;
};

}  // namespace detail

template <class Event, detail::label Name = "">
inline constexpr typename detail::declared_step<Event, Name>::type event{};

}  // namespace vigil
