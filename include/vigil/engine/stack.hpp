// stack(name, level(...), level(...), ...): each level sees only what the level below emits.
#pragma once

#include <array>
#include <string>
#include <utility>
#include <vigil/engine/group.hpp>

namespace vigil {
namespace detail {

template <class... Levels>
struct basic_stack;

template <class Indexes, class... Levels>
class running_stack;

// All the levels are done with an input before the engine goes on, so nothing of theirs waits in its backlog.
template <std::size_t... Is, class... Levels>
class running_stack<std::index_sequence<Is...>, Levels...>
    : public composite<running_stack<std::index_sequence<Is...>, Levels...>> {
    static constexpr std::size_t height = sizeof...(Levels);

    template <std::size_t I>
    using group_at = typename nth<I, Levels...>::runner;

public:
    using events = typename group_at<0>::events;
    using loadable_events = distinct<joined<typename Levels::runner::loadable_events...>>;

    running_stack(basic_stack<Levels...> given, const lodging& home)
        : name_(std::move(given.name)), levels_(std::move(given.levels), home) {}

    const std::string& name() const { return name_; }

    VIGIL_INLINE void for_each(const auto& visit) { levels_.for_each(visit); }

    template <class Event>
    VIGIL_INLINE void on_event(const Event& event, engine_core& core) {
        if (core.origin == this) return;
        within(core, [&](ring<parcel>* outside) VIGIL_INLINED {
            level<0>(outside, core).on_event(event, core);
            (climb_to<Is>(outside, core), ...);
        });
    }

    // A level's deadlines come before the events that the level below emits at that instant.
    void on_instant(engine_core& core) {
        within(core, [&](ring<parcel>* outside) {
            ((level<Is>(outside, core).on_instant(core), climb_to<Is>(outside, core)), ...);
        });
    }

    void end_instances(engine_core& core) {
        from_below(core, [&](auto& group, auto) { group.end_instances(core); });
    }

    void stop(engine_core& core) {
        from_below(core, [&](auto& group, auto) { group.stop(core); });
    }

    bool can_adapt_to(const basic_stack<Levels...>& given) {
        return given.name == name_ && levels_.can_adapt_to(given.levels);
    }

    template <revision How>
    void adapt_to(basic_stack<Levels...> given, engine_core& core) {
        from_below(core, [&](auto& group, auto index) {
            group.template adapt_to<How>(std::move(hana::at_c<decltype(index)::value>(given.levels.parts)), core);
        });
    }

    void persist(auto& archive, engine_core& core) {
        archive.inside(name_, [&] { levels_.persist(archive, core); });
    }

private:
    VIGIL_INLINE void within(engine_core& core, const auto& work) {
        ring<parcel>* const outside = core.level_above;
        const void* const outermost = core.stack;
        if (outermost == nullptr) core.stack = this;
        work(outside);
        core.level_above = outside;
        core.stack = outermost;
    }

    // Each level takes what the one below gave out before it has its own turn.
    void from_below(engine_core& core, const auto& work) {
        within(core, [&](ring<parcel>* outside) {
            ((climb_to<Is>(outside, core), work(level<Is>(outside, core), std::integral_constant<std::size_t, Is>{})),
             ...);
        });
    }

    // The level, with what it emits directed upwards.
    template <std::size_t I>
    VIGIL_INLINE group_at<I>& level(ring<parcel>* outside, engine_core& core) {
        if constexpr (I + 1 < height) {
            core.level_above = &emitted_[I];
        } else {
            core.level_above = outside;
        }
        return levels_.template get<I>();
    }

    template <std::size_t I>
    VIGIL_INLINE void climb_to([[maybe_unused]] ring<parcel>* outside, [[maybe_unused]] engine_core& core) {
        if constexpr (I != 0) {
            if (!emitted_[I - 1].empty()) deliver(emitted_[I - 1], level<I>(outside, core), core);
        }
    }

    template <class Group>
    [[gnu::noinline]] static void deliver(ring<parcel>& inbox, Group& group, engine_core& core) {
        for (; !inbox.empty(); inbox.pop()) {
            inbox.front().template visit<typename Group::events>([&](const auto& event)
                                                                     VIGIL_INLINED { group.on_event(event, core); });
        }
    }

    std::string name_;
    runner_group<Levels...> levels_;
    std::array<ring<parcel>, height - 1> emitted_;
};

template <class... Levels>
struct [[nodiscard]] basic_stack {
    using runner = running_stack<std::index_sequence_for<Levels...>, Levels...>;

    std::string name;
    part_list<Levels...> levels;

    auto with_rules(const auto& change) const { return vigil::detail::basic_stack{name, levels.with_rules(change)}; }
    auto then(const auto& function) const { return vigil::detail::basic_stack{name, levels.then(function)}; }
};
template <class... Levels>
basic_stack(std::string, part_list<Levels...>) -> basic_stack<Levels...>;

template <class... Levels>
inline constexpr bool is_made_of_rules<basic_stack<Levels...>> = is_made_of_rules<part_list<Levels...>>;

// What is refused as a level is wrapped as one, which spares the user more errors.
template <class Level>
auto as_level(Level given) {
    if constexpr (is_kind<Level, part_list>) {
        return given;
    } else {
        return list_of_parts(std::move(given));
    }
}

}  // namespace detail

template <class... Parts>
[[nodiscard]] auto level(Parts... parts) {
    return detail::list_of_parts(std::move(parts)...);
}

template <class... Levels>
auto stack(std::string name, Levels... levels) {
    static_assert(sizeof...(Levels) > 0 && (detail::is_kind<Levels, detail::part_list> && ...),
                  "a stack is made of levels: write stack(\"name\", level(rules...), level(rules...)).");
    return detail::basic_stack{std::move(name), detail::list_of_parts(detail::as_level(std::move(levels))...)};
}

}  // namespace vigil
