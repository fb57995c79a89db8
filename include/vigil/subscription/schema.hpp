// The fields of an event type as run-time data, so that a filter can name them.
#pragma once

#include <bit>
#include <boost/describe/bases.hpp>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>
#include <vigil/condition/value.hpp>
#include <vigil/core/members.hpp>
#include <vigil/core/time.hpp>

// Subscriptions have many small parts with common names, so they have a namespace of their own.
namespace vigil::detail::pubsub {

// Every number has an ordinal: 64 bits that sort as the numbers of its kind do.
inline constexpr std::uint64_t sign_bit = std::uint64_t{1} << 63U;
inline constexpr std::uint64_t last_ordinal = ~std::uint64_t{0};

constexpr std::uint64_t ordinal_of(std::int64_t integer) { return static_cast<std::uint64_t>(integer) ^ sign_bit; }
constexpr std::int64_t integer_at(std::uint64_t ordinal) { return static_cast<std::int64_t>(ordinal ^ sign_bit); }

// Both zeros share one, and every NaN is beyond infinity.
constexpr std::uint64_t ordinal_of(double real) {
    if (real != real) return last_ordinal;
    const auto bits = std::bit_cast<std::uint64_t>(real);
    return (bits & sign_bit) != 0 ? -bits : bits | sign_bit;
}
constexpr double real_at(std::uint64_t ordinal) {
    return std::bit_cast<double>((ordinal & sign_bit) != 0 ? ordinal ^ sign_bit : -ordinal);
}

// That of a text is its first eight bytes, so it only narrows a search.
constexpr std::uint64_t ordinal_of(std::string_view text) {
    std::uint64_t ordinal = 0;
    for (std::size_t i = 0; i < 8; ++i)
        ordinal = ordinal << 8U | (i < text.size() ? static_cast<unsigned char>(text[i]) : 0U);
    return ordinal;
}

// `natural` is for the one integer type that std::int64_t cannot hold.
enum class field_kind : std::uint8_t {
    boolean,
    integer,
    natural,
    real,
    time,
    duration,
    enumeration,
    text,
    list,
    opaque
};

// What a field holds in one event. It fits two registers.
struct content {
    const void* data = nullptr;  // a text's letters or a list's elements, and null for an empty optional
    std::uint64_t number = 0;    // an ordinal, or how many letters or elements

    static content of_ordinal(std::uint64_t ordinal) { return {"", ordinal}; }
    static content of_items(const void* first, std::size_t count) { return {count != 0 ? first : "", count}; }
    static content of_text(std::string_view text) { return of_items(text.data(), text.size()); }

    bool present() const { return data != nullptr; }
    std::string_view text() const { return {static_cast<const char*>(data), number}; }
};

struct schema;

struct field_info {
    std::string name;  // the members of a nested struct are outer.inner
    field_kind kind = field_kind::opaque;
    content (*read)(const void* event) = nullptr;
    const char* type = nullptr;                                            // its type_token
    std::vector<std::pair<std::string_view, std::int64_t>> enumerators{};  // of a described enum
    const schema& (*elements)() = nullptr;                                 // of a list
};

struct schema {
    std::vector<std::string_view> names;  // its own, and then those of its described bases
    std::size_t depth = 0;                // how many generations of bases are above it
    std::size_t size = 0;
    std::vector<field_info> fields;

    const void* element(content list, std::size_t index) const {
        return static_cast<const std::byte*>(list.data) + index * size;
    }
};

template <class T>
consteval field_kind kind_of() {
    if constexpr (std::is_same_v<T, bool>) return field_kind::boolean;
    if constexpr (fixed_chars<T> || textual<T>) return field_kind::text;
    if constexpr (std::integral<T> && sizeof(T) <= 8)
        return std::is_unsigned_v<T> && sizeof(T) == 8 ? field_kind::natural : field_kind::integer;
    if constexpr (std::is_same_v<T, float> || std::is_same_v<T, double>) return field_kind::real;
    if constexpr (is_system_time<T>) return field_kind::time;
    if constexpr (is_duration<T>) return field_kind::duration;
    if constexpr (std::is_enum_v<T>) return field_kind::enumeration;
    if constexpr (is_list<by_value_t<T>> && !std::is_same_v<T, std::vector<bool>>) return field_kind::list;
    return field_kind::opaque;
}

template <class T>
VIGIL_INLINE std::uint64_t ordinal_of_member(T value) {
    if constexpr (is_system_time<T>) {
        return ordinal_of_member(value.time_since_epoch());
    } else if constexpr (is_duration<T>) {
        return ordinal_of_member(to_nanoseconds(value).count());
    } else if constexpr (std::is_enum_v<T>) {
        return ordinal_of(static_cast<std::int64_t>(+static_cast<integer_of<T>>(value)));
    } else if constexpr (kind_of<T>() == field_kind::natural) {
        return value;
    } else {
        return ordinal_of(static_cast<std::conditional_t<std::floating_point<T>, double, std::int64_t>>(+value));
    }
}

template <class T>
VIGIL_INLINE content content_at(const T* member) {
    if (member == nullptr) return {};
    if constexpr (fixed_chars<T>) {
        return content::of_text(text_in(*member));
    } else if constexpr (textual<T>) {
        return content::of_text(*member);
    } else if constexpr (kind_of<T>() == field_kind::list) {
        return content::of_items(std::data(*member), std::size(*member));
    } else if constexpr (kind_of<T>() == field_kind::opaque) {
        return {};
    } else {
        return content::of_ordinal(ordinal_of_member(value_at(member)));
    }
}

// A route leads from an event to one of its members. It gives null if an optional on the way is empty.
template <class Event>
struct whole_event {
    static const Event* from(const void* event) { return static_cast<const Event*>(event); }
};

template <class Route, auto Pointer>
struct into_member {
    static auto* from(const void* event) {
        const auto* const outer = Route::from(event);
        return outer != nullptr ? &(outer->*Pointer) : nullptr;
    }
};

template <class Route>
struct into_payload {
    static auto* from(const void* event) {
        const auto* const outer = Route::from(event);
        if constexpr (is_optional<std::remove_cvref_t<decltype(*outer)>>) {
            return outer != nullptr && outer->has_value() ? &**outer : nullptr;
        } else {
            return outer != nullptr ? &unwrapped(*outer) : nullptr;
        }
    }
};

inline std::string path_to(std::string_view outer, std::string_view inner) {
    return std::string{outer}.append(outer.empty() || inner.empty() ? "" : ".").append(inner);
}

template <class T>
const schema& schema_of();

template <class Route>
void add_fields(std::vector<field_info>& fields, std::string name) {
    using member = std::remove_cvref_t<decltype(*Route::from(nullptr))>;
    if constexpr (is_optional<member> || wrapper<member>) {
        add_fields<into_payload<Route>>(fields, std::move(name));
    } else if constexpr (reflected<member>) {
        const auto add = [&]<auto Pointer>(named_member<Pointer> inner) {
            add_fields<into_member<Route, Pointer>>(fields, path_to(name, inner.name));
        };
        std::apply([&](auto... members) { (add(members), ...); }, members_of<member>());
    } else {
        const auto read = [](const void* event) { return content_at(Route::from(event)); };
        fields.push_back({std::move(name), kind_of<member>(), read, &type_token<member>});
        if constexpr (std::is_enum_v<member>) {
            for_each_enumerator<member>([&](std::string_view word, member value) {
                fields.back().enumerators.emplace_back(word, integer_at(ordinal_of_member(value)));
            });
        } else if constexpr (kind_of<member>() == field_kind::list) {
            fields.back().elements = &schema_of<std::remove_cvref_t<decltype(*std::data(std::declval<member&>()))>>;
        }
    }
}

// Returns the depth of T.
template <class T>
std::size_t add_names(std::vector<std::string_view>& names) {
    const std::string_view full = type_name<T>();
    names.push_back(full.substr(full.rfind(':', full.find('<')) + 1));
    std::size_t depth = 0;
    if constexpr (boost::describe::has_describe_bases<T>::value) {
        boost::mp11::mp_for_each<boost::describe::describe_bases<T, boost::describe::mod_public>>(
            [&]<class Base>(Base) { depth = std::max(depth, add_names<typename Base::type>(names) + 1); });
    }
    return depth;
}

template <class T>
const schema& schema_of() {
    static const schema described = [] {
        schema made;
        made.size = sizeof(T);
        made.depth = add_names<T>(made.names);
        add_fields<whole_event<T>>(made.fields, {});
        return made;
    }();
    return described;
}

}  // namespace vigil::detail::pubsub
