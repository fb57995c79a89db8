// What the compiler can learn from a condition: which terms read only the event, and which can be an index.
#pragma once

#include <algorithm>
#include <concepts>
#include <functional>
#include <vigil/condition/reads.hpp>
#include <vigil/core/code.hpp>

namespace vigil::detail {

template <class T>
inline constexpr bool is_conjunction = false;
template <class Left, class Right>
inline constexpr bool is_conjunction<operation<both, Left, Right>> = true;

// Tests those terms of a conjunction that read only the event, or else all the others.
template <bool EventOnly, class Condition, class Reading>
VIGIL_INLINE bool terms_hold(const Condition& condition, const Reading& reading) {
    if constexpr (is_conjunction<Condition>) {
        return terms_hold<EventOnly>(hana::at_c<0>(condition.operands), reading) &&
               terms_hold<EventOnly>(hana::at_c<1>(condition.operands), reading);
    } else if constexpr (Condition::template needs<typename Reading::own>.event_only() == EventOnly) {
        return is_true(condition.eval(reading));
    } else {
        return true;
    }
}

// Whether an event can fit a step, for all that the event alone shows.
template <class Step, class Event>
VIGIL_INLINE bool passes_screen([[maybe_unused]] const Step& step, [[maybe_unused]] const Event& event,
                                [[maybe_unused]] timestamp now) {
    if constexpr (std::is_same_v<typename Step::name::event, Event>) {
        return terms_hold<true>(step.condition, reading_only<typename Step::name>(event, now));
    } else {
        return false;
    }
}

template <class Expression, class Own>
using value_of = known_type<decltype(std::declval<const Expression&>().eval(std::declval<event_reading<Own>>()))>;

// In order of preference. An equality on one byte, such as a side, leaves too many attempts to be the first choice.
enum class index_kind : std::uint8_t { none, coarse_equality, ordered, equality };

// `probe Relation target`, where the probe reads only the event and the target only the attempt.
template <class Relation, class Probe, class Target, class Own, bool ProbeFirst>
struct split_comparison {
    using target_expression = Target;
    using probe_type = value_of<Probe, Own>;
    using target_type = value_of<Target, Own>;

    static constexpr bool same_type = std::is_same_v<probe_type, target_type>;
    static constexpr bool texts = textual<probe_type> && textual<target_type>;
    static constexpr bool numbers = number<probe_type> && number<target_type>;

    static constexpr index_kind kind = [] {
        if constexpr (std::is_same_v<Relation, std::equal_to<>>) {
            if (!numbers && !texts && !(same_type && codable<target_type>)) return index_kind::none;
            return sizeof(target_type) == 1 ? index_kind::coarse_equality : index_kind::equality;
        } else {
            constexpr bool alike = numbers || same_type || (is_duration<probe_type> && is_duration<target_type>);
            constexpr bool storable = std::is_trivially_copyable_v<target_type> && !texts &&
                                      std::totally_ordered<target_type> && std::default_initializable<target_type>;
            return !std::is_same_v<Relation, std::not_equal_to<>> && alike && storable ? index_kind::ordered
                                                                                       : index_kind::none;
        }
    }();

    // Whether low targets are the first that a probe reaches.
    static constexpr bool lowest_first =
        ProbeFirst == (std::is_same_v<Relation, std::greater<>> || std::is_same_v<Relation, std::greater_equal<>>);

    static const Probe& probe(const auto& term) { return hana::at_c<(ProbeFirst ? 0 : 1)>(term.operands); }
    static const Target& target(const auto& term) { return hana::at_c<(ProbeFirst ? 1 : 0)>(term.operands); }

    static bool reaches(const probe_type& probe, const target_type& target) {
        if constexpr (ProbeFirst) {
            return compare<Relation>(probe, target);
        } else {
            return compare<Relation>(target, probe);
        }
    }

    // Equal values get equal codes, whichever side they come from.
    template <class Value>
    static std::uint64_t code(const Value& value) {
        if constexpr (std::integral<probe_type> && std::integral<target_type>) {
            return static_cast<std::uint64_t>(value);  // NOLINT(*-signed-char-misuse): both sides extend alike
        } else if constexpr (numbers) {
            return code_of(static_cast<double>(value));
        } else if constexpr (texts && !same_type) {
            return code_of(std::string_view(value));
        } else {
            return code_of(value);
        }
    }
};

// The best index that a condition offers. term() finds the part of the condition that it is built on. Whatever makes
// that true makes one of its `alternatives` true, each a comparison that its `split` takes apart.
template <class Condition, class Own>
struct index_term {
    using alternatives = types<>;
    static constexpr index_kind kind = index_kind::none;
};

template <class Probe, class Target, class Own>
concept separable = Probe::template needs<Own>.event_only() && Target::template needs<Own>.attempt_only();

template <class Split>
struct comparison_term {
    using split = Split;
    using alternatives = types<comparison_term>;
    static constexpr index_kind kind = Split::kind;
    static const auto& term(const auto& condition) { return condition; }
};

template <class Relation, class Left, class Right, class Own>
    requires separable<Left, Right, Own>
struct index_term<operation<comparison<Relation>, Left, Right>, Own>
    : comparison_term<split_comparison<Relation, Left, Right, Own, true>> {};

template <class Relation, class Left, class Right, class Own>
    requires separable<Right, Left, Own>
struct index_term<operation<comparison<Relation>, Left, Right>, Own>
    : comparison_term<split_comparison<Relation, Right, Left, Own, false>> {};

template <class Inner, std::size_t Side>
struct term_within : Inner {
    template <class Alternative>
    using reached = types<term_within<Alternative, Side>>;
    using alternatives = flat_map<typename Inner::alternatives, reached>;

    static const auto& term(const auto& condition) { return Inner::term(hana::at_c<Side>(condition.operands)); }
};

template <class Left, class Right, class Own>
struct index_term<operation<both, Left, Right>, Own>
    : std::conditional_t<(index_term<Left, Own>::kind >= index_term<Right, Own>::kind),
                         term_within<index_term<Left, Own>, 0>, term_within<index_term<Right, Own>, 1>> {};

// A disjunction is indexed on both sides, and is as good as the worse of them.
template <class Left, class Right, class Own>
struct index_term<operation<either, Left, Right>, Own> {
    using alternatives = joined<typename term_within<index_term<Left, Own>, 0>::alternatives,
                                typename term_within<index_term<Right, Own>, 1>::alternatives>;
    static constexpr index_kind kind = std::min(index_term<Left, Own>::kind, index_term<Right, Own>::kind);
    static const auto& term(const auto& condition) { return condition; }
};

}  // namespace vigil::detail
