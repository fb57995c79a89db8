// The leaves that read events: x[f], previous[f], and count, sum, min, max, first and last of a name that repeats.
#pragma once

#include <cstdint>
#include <optional>
#include <vigil/condition/operators.hpp>
#include <vigil/condition/scope.hpp>
#include <vigil/core/field.hpp>

namespace vigil::detail {

template <class Field, class Event>
VIGIL_INLINE auto read_field(const Event& event) {
    return borrowed(Field{}(event));
}

template <class Field, class Event>
VIGIL_INLINE auto read_field_if(const Event* event) {
    using result = std::optional<known_type<decltype(read_field<Field>(*event))>>;
    return event != nullptr ? result{read_field<Field>(*event)} : result{};
}

template <class Name, class Place>
using if_unreadable =
    types_if<Place::layers::template arity_of<Name> == arity::absent, misuse::name_unreadable<Name::text>>;

template <class Name, class Field>
struct field_read : leaf<field_read<Name, Field>> {
    template <class Value>
    constexpr field_read& operator=(const Value&) {
        static_assert(for_type<Value, false>, "= assigns, and a condition cannot: compare with ==.");
        return *this;
    }

    template <class Own>
    static constexpr inputs needs{.candidate = std::is_same_v<Name, Own>, .bound = !std::is_same_v<Name, Own>};

    template <class Other, class Own>
    static constexpr bool recalls = std::is_same_v<Other, Name> && !std::is_same_v<Name, Own>;

    template <class Place, class Own>
    using misuses = std::conditional_t<
        std::is_same_v<Name, Own>, types<>,
        joined<if_unreadable<Name, Place>,
               types_if<Place::layers::template arity_of<Name> == arity::many, misuse::name_repeats<Name::text>>>>;

    template <class Reading>
    VIGIL_INLINE static auto eval(const Reading& reading) {
        constexpr arity bound = Reading::layers::template arity_of<Name>;
        if constexpr (std::is_same_v<Name, typename Reading::own>) {
            return read_field<Field>(reading.tested.event);
        } else if constexpr (bound == arity::one) {
            return read_field<Field>(reading.bound.template slot<Name>().latest());
        } else if constexpr (bound == arity::optional) {
            const auto& slot = reading.bound.template slot<Name>();
            return read_field_if<Field>(slot.arrival() != 0 ? &slot.latest() : nullptr);
        } else {
            return read_field_if<Field, typename Name::event>(nullptr);
        }
    }
};

template <class Event>
struct of_type {
    template <class Binding>
    using keep = types_if<std::is_same_v<typename Binding::name::event, Event>, Binding>;
};

// The bindings that `previous` chooses from, in the condition of the step `Own`.
template <class Layers, class Own>
using alike_in = flat_map<typename Layers::all, of_type<typename Own::event>::template keep>;

template <class Bindings>
inline constexpr bool is_one_certain = false;
template <class Name>
inline constexpr bool is_one_certain<types<binding<Name, arity::one>>> = true;

template <class Place, class Own>
struct previous_checker {
    using misuses =
        joined<types_if<Place::opens_rule, misuse::previous_in_opener<Own::text>>,
               types_if<size_of<alike_in<typename Place::layers, Own>> == 0, misuse::previous_of_nothing<Own::text>>>;
};
template <class Place>
struct previous_checker<Place, void> {
    using misuses = types<misuse::previous_outside_step<"">>;
};

template <class Field>
struct previous_read : leaf<previous_read<Field>> {
    template <class Own>
    static constexpr inputs needs{.bound = true};

    template <class Place, class Own>
    using misuses = typename previous_checker<Place, Own>::misuses;

    template <class Reading>
    VIGIL_INLINE static auto eval(const Reading& reading) {
        if constexpr (std::is_void_v<typename Reading::own>) {
            return std::optional<int>{};  // refused as a misuse
        } else if constexpr (is_one_certain<alike_in<typename Reading::layers, typename Reading::own>>) {
            using alike = alike_in<typename Reading::layers, typename Reading::own>;
            return read_field<Field>(reading.bound.template slot<typename front_of<alike>::name>().latest());
        } else {
            arrival_number newest = 0;
            return read_field_if<Field>(reading.bound.template latest<typename Reading::own::event>(newest));
        }
    }
};

struct previous_t {
    template <any_field Field>
    constexpr previous_read<Field> operator[](Field) const {
        return {};
    }
};

template <class Self, class Name, bool Costly>
struct run_read : leaf<Self> {
    template <class Own>
    static constexpr inputs needs{.bound = true, .costly = Costly};

    template <class Other, class Own>
    static constexpr bool recalls = std::is_same_v<Other, Name>;

    template <class Place, class Own>
    using misuses = if_unreadable<Name, Place>;
};

template <class Name>
struct count_read : run_read<count_read<Name>, Name, false> {
    VIGIL_INLINE static std::int64_t eval(const auto& reading) {
        std::int64_t total = 0;
        reading.bound.template for_each_slot<Name>([&](const auto& slot)
                                                       VIGIL_INLINED { total += std::ssize(slot.events()); });
        return total;
    }
};

template <class Name, class Field, bool First>
struct end_read : run_read<end_read<Name, Field, First>, Name, false> {
    VIGIL_INLINE static auto eval(const auto& reading) {
        const typename Name::event* found = nullptr;
        reading.bound.template for_each_slot<Name>([&](const auto& slot) VIGIL_INLINED {
            if (slot.arrival() == 0 || (First && found != nullptr)) return;
            found = First ? &slot.events().front() : &slot.latest();
        });
        return read_field_if<Field>(found);
    }
};

template <class Name, class Field>
void for_each_value(const auto& reading, auto&& visit) {
    reading.bound.template for_each_slot<Name>([&](const auto& slot) {
        for (const auto& event : slot.events()) {
            if (const auto value = read_field<Field>(event); is_known(value)) visit(known(value));
        }
    });
}

template <class Name, class Field>
using run_value = known_type<decltype(read_field<Field>(std::declval<const typename Name::event&>()))>;

template <class Value>
using sum_type = decltype(calculate<std::plus<>>(std::declval<Value>(), std::declval<Value>()));

template <class Name, class Field>
struct sum_read : run_read<sum_read<Name, Field>, Name, true> {
    VIGIL_INLINE static auto eval(const auto& reading) {
        sum_type<run_value<Name, Field>> total{};
        for_each_value<Name, Field>(
            reading, [&](const auto& value) VIGIL_INLINED { total = calculate<std::plus<>>(total, value); });
        return total;
    }
};

// A NaN beats everything, so that the extreme does not depend on the order of the values.
template <class Relation, class Value>
constexpr bool more_extreme(const Value& challenger, const Value& holder) {
    if constexpr (std::is_floating_point_v<Value>) {
        if (challenger != challenger) return true;
    }
    return Relation{}(challenger, holder);
}

template <class Name, class Field, class Relation>
struct extreme_read : run_read<extreme_read<Name, Field, Relation>, Name, true> {
    VIGIL_INLINE static auto eval(const auto& reading) {
        std::optional<run_value<Name, Field>> best;
        for_each_value<Name, Field>(reading, [&](const auto& value) VIGIL_INLINED {
            if (!best || more_extreme<Relation>(value, *best)) best = value;
        });
        return best;
    }
};

}  // namespace vigil::detail

namespace vigil {

// previous[f] reads the latest readable event of the candidate's type.
inline constexpr detail::previous_t previous{};

template <detail::named Step>
constexpr detail::count_read<typename Step::name> count(const Step&) {
    return {};
}

template <detail::named Step>
constexpr auto exists(const Step& step) {
    return count(step) > 0;
}

template <class Name, class Field>
constexpr detail::sum_read<Name, Field> sum(detail::field_read<Name, Field>) {
    return {};
}

template <class Name, class Field>
constexpr detail::extreme_read<Name, Field, std::less<>> min(detail::field_read<Name, Field>) {
    return {};
}

template <class Name, class Field>
constexpr detail::extreme_read<Name, Field, std::greater<>> max(detail::field_read<Name, Field>) {
    return {};
}

template <class Name, class Field>
constexpr detail::end_read<Name, Field, true> first(detail::field_read<Name, Field>) {
    return {};
}

template <class Name, class Field>
constexpr detail::end_read<Name, Field, false> last(detail::field_read<Name, Field>) {
    return {};
}

}  // namespace vigil
