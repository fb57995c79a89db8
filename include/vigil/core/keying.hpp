// How a key is made from the fields of an event, whichever of several types it has.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vigil/core/code.hpp>
#include <vigil/core/error.hpp>
#include <vigil/core/field.hpp>

namespace vigil::detail {

struct no_common_type {
    int unused;
};

// The type that holds any of these values, and owns what it holds.
template <class... Values>
auto pick_common_value() {
    if constexpr (((text_size<Values> != 0) && ...)) {
        return std::type_identity<fixed_text<std::max({text_size<Values>...})>>{};
    } else if constexpr ((textual<Values> && ...)) {
        return std::type_identity<std::string>{};
    } else if constexpr ((std::is_integral_v<Values> && ...) && (std::is_signed_v<Values> || ...) &&
                         (std::is_unsigned_v<Values> || ...)) {
        return std::type_identity<std::int64_t>{};
    } else if constexpr (requires { typename std::common_type_t<Values...>; }) {
        return std::common_type<Values...>{};
    } else {
        return std::type_identity<no_common_type>{};
    }
}

template <class... Values>
using common_value = typename decltype(pick_common_value<Values...>())::type;

template <class Field, class Events>
struct common_field;
template <class Field, class... Events>
struct common_field<Field, types<Events...>> {
    using type = common_value<field_value<Field, Events>...>;
    static_assert(for_type<Field, !std::is_same_v<type, no_common_type>>,
                  "this field has unrelated types in different events: convert one with a lambda in field<...>.");
};

template <class Common, class Value>
Common as_common(Value&& value) {
    if constexpr (text_size<Common> != 0 && !std::is_same_v<Common, std::remove_cvref_t<Value>>) {
        return Common{value.view().data(), value.view().size()};
    } else if constexpr (std::is_same_v<Common, std::string> && text_size<std::remove_cvref_t<Value>> != 0) {
        return Common{value.view()};
    } else {
        return static_cast<Common>(std::forward<Value>(value));
    }
}

// The key that equals a value, if there is one.
template <class Key, class Value>
std::optional<Key> exactly_as(const Value& value) {
    if constexpr (std::is_same_v<Value, Key>) {
        return value;
    } else if constexpr (textual<Key>) {
        const std::string_view text{value};
        const Key held{text.data(), text.size()};
        return held == text ? std::optional{held} : std::nullopt;
    } else if constexpr (std::is_integral_v<Key> && std::is_integral_v<Value>) {
        const auto held = static_cast<Key>(value);
        return std::cmp_equal(+held, +value) ? std::optional{held} : std::nullopt;
    } else {
        const Key held(value);
        return held == value ? std::optional{held} : std::nullopt;
    }
}

// One field gives a key of its own type; none or several give a std::tuple.
template <class Fields, class Events>
class keying;

template <class... Fields, class Events>
class keying<types<Fields...>, Events> {
    template <class Field>
    using part = typename common_field<Field, Events>::type;

    static_assert((codable<part<Fields>> && ...),
                  "a key of this type cannot be hashed: give it operator== and a std::hash, or key on its members.");

public:
    using fields = types<Fields...>;
    using key =
        std::conditional_t<sizeof...(Fields) == 1, front_of<types<part<Fields>..., void>>, std::tuple<part<Fields>...>>;

    template <class Event>
    static constexpr bool covers = (Fields::template covers<Event> && ...);

    template <class Event>
    static constexpr bool lies_in =
        sizeof...(Fields) == 1 && (std::is_same_v<decltype(Fields{}(std::declval<const Event&>())), const key&> && ...);

    // Whether a copy of the event gives the same key at any later time, and cheaply.
    template <class Event>
    static constexpr bool is_kept_by = requires {
        requires covers<Event> && (Fields::reads_members && ...);
        requires std::is_trivially_destructible_v<key> || lies_in<Event>;
    };

    // A key that owns memory is lent, by the event or from a copy that keeps its capacity, until the next call.
    template <class Event>
    VIGIL_INLINE decltype(auto) of(const Event& event) const {
        if constexpr (std::is_trivially_destructible_v<key>) {
            return key(as_common<part<Fields>>(Fields{}(event))...);
        } else if constexpr (lies_in<Event>) {
            return (Fields{}(event), ...);
        } else {
            if (!lent_) {
                lent_.emplace(as_common<part<Fields>>(Fields{}(event))...);
            } else if constexpr (sizeof...(Fields) == 1) {
                assign(*lent_, Fields{}(event)...);
            } else {
                std::apply([&](auto&... parts) VIGIL_INLINED { (assign(parts, Fields{}(event)), ...); }, *lent_);
            }
            return static_cast<const key&>(*lent_);
        }
    }

private:
    template <class Part, class Value>
    static void assign(Part& target, const Value& value) {
        if constexpr (std::is_same_v<Part, std::string>) {
            target.assign(std::string_view(value));
        } else {
            target = as_common<Part>(value);
        }
    }

    [[no_unique_address]] mutable only_if<!std::is_trivially_destructible_v<key>, std::optional<key>> lent_;
};

// For core/foresight.hpp, which is not worth hashing a long key again.
template <class Keying>
VIGIL_INLINE void with_cheap_code([[maybe_unused]] const Keying& keys, [[maybe_unused]] const auto& event,
                                  [[maybe_unused]] const auto& use) {
    using key = typename Keying::key;
    if constexpr (!std::is_empty_v<key> && std::is_trivially_destructible_v<key> && sizeof(key) <= 16)
        quietly([&]() VIGIL_INLINED { use(code_of(keys.of(event))); });
}

}  // namespace vigil::detail
