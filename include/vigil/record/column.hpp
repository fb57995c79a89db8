// One member of an event, where its value is, and how it is written.
#pragma once

#include <vigil/record/column_key.hpp>
#include <vigil/record/format/defaults.hpp>
#include <vigil/record/format/format.hpp>

#include <array>
#include <concepts>
#include <cstddef>
#include <cstring>
#include <optional>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>

namespace vigil::record {
namespace detail {

template <class Member, class Owner>
std::type_identity<Member> member_type(Member Owner::*);

template <auto Pointer>
using member_t = typename decltype(member_type(Pointer))::type;

// What a member holds when it is not empty.
template <class Member>
struct payload : std::type_identity<Member> {};
template <class Value>
struct payload<std::optional<Value>> : std::type_identity<Value> {};

template <class Member>
using payload_t = typename payload<Member>::type;

template <class Member>
inline constexpr bool is_optional = !std::same_as<payload_t<Member>, Member>;

template <class Value, class Member>
concept fills_array =
    std::same_as<Member, char[sizeof(Member)]> && std::same_as<Value, std::array<char, sizeof(Member)>>;

// Braces admit a strong type such as Price{ticks}, and refuse to narrow. A string_view would outlive its text.
template <class Value, class Member>
concept initializes = !std::is_array_v<Member> && !std::same_as<Member, std::string_view> &&
                      requires(Value value) { Member{std::move(value)}; };

template <class Value, class Member>
concept fills_text =
    std::same_as<Member, fixed_text<sizeof(Member)>> && std::same_as<Value, std::array<char, sizeof(Member)>>;

template <class Value, class Member>
concept fits = fills_array<Value, Member> || fills_text<Value, Member> || initializes<Value, Member>;

template <class Member, fits<Member> Value>
inline Member converted(Value value) {
    if constexpr (fills_text<Value, Member>) {
        return Member::from_bytes(value.data());
    } else {
        return Member{std::move(value)};
    }
}

template <class Member, fits<Member> Value>
inline void store(Member* member, Value value) {
    if constexpr (std::is_array_v<Member>) {
        std::memcpy(member, value.data(), sizeof(Member));
    } else if constexpr (std::is_trivially_copyable_v<Member>) {
        const auto whole = converted<Member>(std::move(value));
        std::memcpy(static_cast<void*>(member), &whole, sizeof(Member));  // a packed struct's may be misaligned
    } else {
        *member = converted<Member>(std::move(value));
    }
}

// A value in a row. The reader sets `index` once it has seen the start of the file.
template <value_format Format>
struct cell {
    column_key key;
    Format format;
    std::size_t index = 0;

    [[nodiscard]] column_request request() const {
        return {key, numeric_format<Format>, [this](std::string_view text) { return format.parse(text).has_value(); }};
    }

    VIGIL_INLINE bool read_quickly(const auto& row, value_of<Format>& value) const {
        return row.is_plain(index, numeric_format<Format>) && format.parse_quickly(row.text(index), value);
    }
};

}  // namespace detail

template <auto Member, value_format Format>
struct column_mapping {
    detail::cell<Format> cell;

    // A row is first read in two passes, peek() and keep(), with no store between one value and the next: processors
    // that are set not to let loads overtake stores would otherwise parse the values one after another.
    static constexpr bool is_quick = detail::has_quick_path<Format>;
    using peeked = std::conditional_t<is_quick, detail::value_of<Format>, std::tuple<>>;

    VIGIL_INLINE bool peek(const auto& row, peeked& value) const {
        if constexpr (is_quick) return cell.read_quickly(row, value);
        return true;
    }

    VIGIL_INLINE void keep(auto& row, peeked& value, auto& event) const {
        if constexpr (is_quick) {
            set(event, std::move(value));
        } else if constexpr (std::same_as<Format, any_text> && std::same_as<detail::member_t<Member>, std::string>) {
            if (!row.is_plain(cell.index, false)) return read(row, event);
            (event.*Member).assign(row.text(cell.index).text);  // into the memory that it had for the last row
        } else {
            read(row, event);
        }
    }

    void read(auto& row, auto& event) const { set(event, row.read(cell.index, cell.format)); }

private:
    VIGIL_INLINE static void set(auto& event, detail::value_of<Format> value) {
        using member = detail::member_t<Member>;
        if constexpr (detail::is_optional<member>) {
            member kept;
            if (value) kept = detail::converted<typename member::value_type>(*std::move(value));
            detail::store(&(event.*Member), std::move(kept));
        } else {
            detail::store(&(event.*Member), std::move(value));
        }
    }
};

// column<&Trade::price>("px", fixed_point<4>{}). An optional member is left empty where its value is.
template <auto Member, value_format Format>
    requires std::is_member_object_pointer_v<decltype(Member)>
[[nodiscard]] auto column(column_key key, Format format) {
    using member = detail::member_t<Member>;
    static_assert(detail::fits<detail::value_of<Format>, detail::payload_t<member>>,
                  "column<&Event::member>(key, format) needs a format whose values fit the member without narrowing: "
                  "name the member's type in it, as in fixed_point<4, std::int32_t>.");
    if constexpr (detail::is_optional<member>) {
        return column_mapping<Member, detail::or_empty<Format>>{{std::move(key), {std::move(format)}}};
    } else {
        return column_mapping<Member, Format>{{std::move(key), std::move(format)}};
    }
}

template <auto Member>
    requires std::is_member_object_pointer_v<decltype(Member)>
[[nodiscard]] auto column(column_key key) {
    using payload = detail::payload_t<detail::member_t<Member>>;
    static_assert(detail::has_default_format<payload>,
                  "This member's type has no default format: give one with column<&Event::member>(key, format), or "
                  "describe its enum with BOOST_DESCRIBE_ENUM.");
    return column<Member>(std::move(key), default_format(format_for<payload>{}));
}

namespace detail {

template <class Mapping>
inline constexpr bool is_column_mapping = false;
template <auto Member, class Format>
inline constexpr bool is_column_mapping<column_mapping<Member, Format>> = true;

template <class Mapping>
concept mapped_column = is_column_mapping<Mapping>;

}  // namespace detail
}  // namespace vigil::record
