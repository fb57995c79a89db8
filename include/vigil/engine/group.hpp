// Parts that run side by side, in order. Their types are known, so an event compiles to those that listen for it.
#pragma once

#include <cstddef>
#include <utility>
#include <vigil/engine/composite.hpp>
#include <vigil/engine/detector.hpp>

namespace vigil::detail {

template <class Runner, class Event>
concept sifts_or_ignores = !has<typename Runner::events, Event> || Runner::template can_sift<Event>;

template <class Indexes, class... Parts>
class indexed_group;

template <class... Parts>
using runner_group = indexed_group<std::index_sequence_for<Parts...>, Parts...>;

// Several parts as one, which has no name.
template <class... Parts>
struct part_list {
    using runner = runner_group<Parts...>;

    tuple<Parts...> parts;

    auto with_rules(const auto& change) const {
        return mapped([&](const auto& part) { return map_rules(part, change); });
    }
    auto then(const auto& function) const {
        return mapped([&](const auto& part) { return also_calling(part, function); });
    }

private:
    auto mapped(const auto& change) const {
        using result = part_list<decltype(change(std::declval<const Parts&>()))...>;
        return hana::unpack(parts,
                            [&](const Parts&... each) { return result{hana::make_basic_tuple(change(each)...)}; });
    }
};

template <class... Parts>
inline constexpr bool is_made_of_rules<part_list<Parts...>> = (is_made_of_rules<Parts> && ...);

template <std::size_t... Is, class... Parts>
class indexed_group<std::index_sequence<Is...>, Parts...> : public composite<runner_group<Parts...>> {
    template <std::size_t I, class Part>
    struct cell {
        cell(Part&& part, const lodging& home) : runner(std::move(part), home) {}
        runner_of<Part> runner;
    };
    struct cells : cell<Is, Parts>... {
        cells([[maybe_unused]] tuple<Parts...>& parts, [[maybe_unused]] const lodging& home)
            : cell<Is, Parts>(std::move(hana::at_c<Is>(parts)), home)... {}
    };

public:
    using events = distinct<joined<typename runner_of<Parts>::events...>>;
    using loadable_events = distinct<joined<typename runner_of<Parts>::loadable_events...>>;

    indexed_group(part_list<Parts...>&& given, const lodging& home) : runners_(given.parts, home) {}

    template <std::size_t I>
    VIGIL_INLINE auto& get() {
        return static_cast<cell<I, nth<I, Parts...>>&>(runners_).runner;
    }

    VIGIL_INLINE void for_each([[maybe_unused]] const auto& visit) {
        (visit(static_cast<cell<Is, Parts>&>(runners_).runner), ...);
    }

    template <class Event>
    VIGIL_INLINE void on_event(const Event& event, engine_core& core) {
        for_each([&]<class Runner>(Runner& runner) VIGIL_INLINED {
            if constexpr (has<typename Runner::events, Event>) runner.on_event(event, core);
        });
    }

    template <class Event>
    static constexpr bool can_sift = (sifts_or_ignores<runner_of<Parts>, Event> && ...);

    template <class Event>
    VIGIL_INLINE bool lets_through(const Event& event) {
        int through = 0;
        for_each([&]<class Runner>(Runner& runner) VIGIL_INLINED {
            if constexpr (has<typename Runner::events, Event>) through |= int{runner.lets_through(event)};
        });
        return through != 0;
    }

    bool misses_cache() {
        bool misses = false;
        for_each([&](auto& runner) {
            if constexpr (requires { runner.misses_cache(); }) misses = runner.misses_cache() || misses;
        });
        return misses;
    }

    template <sight Sight, class Event>
    VIGIL_INLINE void foresee(const Event& event) {
        for_each([&]<class Runner>(Runner& runner) VIGIL_INLINED {
            if constexpr (has<typename Runner::events, Event> && requires { runner.misses_cache(); })
                runner.template foresee<Sight>(event);
        });
    }

    bool can_adapt_to([[maybe_unused]] const part_list<Parts...>& given) {
        return (get<Is>().can_adapt_to(hana::at_c<Is>(given.parts)) && ...);
    }

    template <revision How>
    void adapt_to([[maybe_unused]] part_list<Parts...> given, [[maybe_unused]] engine_core& core) {
        (get<Is>().template adapt_to<How>(std::move(hana::at_c<Is>(given.parts)), core), ...);
    }

private:
    cells runners_;
};

// A part that is refused gives way to an idle rule, so that its one error is not followed by a page of others.
template <class Part>
auto checked(Part given) {
    static_assert(engine_part<Part>, "an engine runs rules: wrap the pattern as rule(\"name\", pattern).per(key).");
    if constexpr (any_rule<Part>) {
        [[maybe_unused]] const first_misuse<typename rule_checker<Part>::misuses> verdict{};
    }
    if constexpr (requires { requires !any_rule<Part> || size_of<typename rule_checker<Part>::misuses> == 0; } &&
                  engine_part<Part>) {
        return given;
    } else {
        return rule("refused", event<no_misuse, "refused">).global();
    }
}

template <class Part>
using checked_part = decltype(checked(std::declval<Part>()));

template <class... Parts>
part_list<checked_part<Parts>...> list_of_parts(Parts... parts) {
    return {tuple<checked_part<Parts>...>{checked(std::move(parts))...}};
}

}  // namespace vigil::detail
