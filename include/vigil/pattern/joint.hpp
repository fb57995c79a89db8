// all_of(e, f, ...).where(c) passes over an event that would complete it without making c true.
#pragma once

#include <vigil/pattern/event.hpp>
#include <vigil/pattern/states.hpp>

namespace vigil::detail {

// Whether the condition reads these names only as x[f], which also means something for a candidate.
template <class Condition, class... Names>
inline constexpr bool reads_fields_only = []<class... Leaves>(types<Leaves...>*) {
    constexpr auto recalls = []<class Name>(Name*) { return (Leaves::template recalls<Name, Name> || ...); };
    return !(recalls(static_cast<Names*>(nullptr)) || ...);
}(static_cast<typename Condition::leaves*>(nullptr));

template <class Leaf>
inline constexpr bool is_previous = false;
template <class Field>
inline constexpr bool is_previous<previous_read<Field>> = true;

template <class Branch>
inline constexpr bool reads_previous = []<class... Leaves>(types<Leaves...>*) {
    return (is_previous<Leaves> || ...);
}(static_cast<typename decltype(Branch::condition)::leaves*>(nullptr));

// What a branch waits for when it alone is missing. With the joint condition as its own, a join is a hash lookup.
template <class Condition, class... Events>
constexpr auto closer(const auto& branch, const Condition& condition) {
    if constexpr (reads_fields_only<Condition, typename Events::name...>) {
        return branch.where(condition);
    } else {
        return branch.where(always{});
    }
}

template <class Branch, class Condition, class... Events>
using closer_of = decltype(closer<Condition, Events...>(std::declval<Branch>(), std::declval<Condition>()));

template <expression Condition, pattern... Events>
struct joint_pattern
    : pattern_base<joint_pattern<Condition, Events...>, Events..., closer_of<Events, Condition, Events...>...> {
    static constexpr std::size_t branches = sizeof...(Events);
    static constexpr std::size_t written_parts = branches;
    static constexpr std::string_view spelling = "all_of";

    using binds = joined<typename Events::binds...>;
    using binds_early = binds;
    using state = part_states<state_of<Events>...>;

    // Of two branches that open an attempt, one is bound, and the other waits through its closer.
    template <class Place>
    static constexpr unsigned branch_roles = branches == 2 && Place::is(role::only_opens) ? role::overheard : 0;

    template <class Place, std::size_t I>
    using place_of =
        std::conditional_t<(I < branches), typename Place::template part<branch_roles<Place>, role::only_opens>,
                           typename Place::template seeing<binds>::template part<role::stand_in, role::opening>>;

    Condition condition;

    constexpr joint_pattern(Condition given, Events... events)
        : pattern_base<joint_pattern, Events..., closer_of<Events, Condition, Events...>...>(
              events..., closer<Condition, Events...>(events, given)...),
          condition(std::move(given)) {}

    constexpr auto expressions() const { return hana::make_basic_tuple(condition); }

    template <class Place>
    using misuses = misuses_in<Condition, typename Place::template seeing<binds>>;

    std::string describe() const {
        std::string events;
        for_each_index<branches>(
            [&]<std::size_t I> { events += (I == 0 ? "" : ", ") + this->template part<I>().describe(); });
        return fmt::format("all_of({}).where({})", events, detail::describe(condition));
    }

    VIGIL_INLINE static outcome on_start(state& s, const auto&) {
        for (std::size_t i = 0; i < branches; ++i) s.set_live(i);
        return outcome::waiting();
    }

    template <class Context>
    VIGIL_INLINE outcome on_input(state& s, const auto& input, const Context& cx) const {
        const state before = s;
        before.for_each_live([&]<std::size_t I>() VIGIL_INLINED {
            if (this->template part<I>().on_input(s.template get<I>(), input, cx.template part<I>(*this)).bound())
                s.end(I);
        });
        if (s.any_live()) return outcome::waiting().binding(s != before);
        if (cx.template at<typename Context::place::template seeing<binds>>().holds(condition)) {
            return outcome::completion().binding();
        }
        s = before;
        s.for_each_live([&]<std::size_t I>() VIGIL_INLINED { cx.unbind(this->template part<I>()); });
        return outcome::waiting();
    }

    VIGIL_INLINE void waits(const state& s, auto& agenda, const auto& cx) const {
        s.for_each_live([&]<std::size_t I>() VIGIL_INLINED {
            // A closer can read the other branches, so its `previous` would not be the branch's own.
            if (s.only_live(I) && !reads_previous<nth<I, Events...>>) {
                agenda.listen(this->template part<branches + I>(), cx.template part<branches + I>(*this));
            } else {
                agenda.listen(this->template part<I>(), cx.template part<I>(*this));
            }
        });
    }
};

}  // namespace vigil::detail
