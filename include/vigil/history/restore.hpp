// Puts the fields that a query found back into an event, in the order in which its schema lists them.
#pragma once

#include <chrono>
#include <cstddef>
#include <string>
#include <type_traits>
#include <vigil/history/archive.hpp>

namespace vigil::history::detail {

template <class T>
T number_from(std::uint64_t ordinal) {
    if constexpr (vigil::detail::is_system_time<T>) {
        return T{number_from<typename T::duration>(ordinal)};
    } else if constexpr (vigil::detail::is_duration<T>) {
        return std::chrono::duration_cast<T>(std::chrono::nanoseconds{pubsub::integer_at(ordinal)});
    } else {
        return pubsub::with_number(pubsub::kind_of<T>(), ordinal, [](auto number) {
            if constexpr (std::is_enum_v<T>) return static_cast<T>(static_cast<vigil::detail::integer_of<T>>(number));
            return static_cast<T>(number);
        });
    }
}

template <class T>
bool restore(T& value, const found_field*& next);

// Returns whether it fits.
template <class T>
bool restore_field(T& value, const found_field& found, const found_field*& next) {
    static_assert(vigil::detail::for_type<T, !std::is_same_v<T, std::string_view>>,
                  "a std::string_view cannot be read back from the history: make the member a std::string.");
    if constexpr (vigil::detail::fixed_chars<T>) {
        value = T{};
        found.text.copy(reinterpret_cast<char*>(&value), sizeof value);
        return found.text.size() <= sizeof value;
    } else if constexpr (std::is_same_v<T, std::string>) {
        value = found.text;
        return true;
    } else if constexpr (pubsub::kind_of<T>() == pubsub::field_kind::list) {
        if constexpr (requires { value.resize(0); }) value.resize(found.number);
        for (std::size_t i = 0; i < found.number && i < value.size(); ++i) restore(value[i], next);
        return found.number <= value.size();
    } else if constexpr (pubsub::kind_of<T>() < pubsub::field_kind::text) {
        value = number_from<T>(found.number);
        constexpr bool may_round = vigil::detail::is_duration<T> || vigil::detail::is_system_time<T>;
        return may_round || pubsub::ordinal_of_member(value) == found.number;
    } else {
        return false;  // a store refuses such a member as it opens
    }
}

// Returns whether anything of it was there. What was not keeps its default.
template <class T>
bool restore(T& value, const found_field*& next) {
    if constexpr (vigil::detail::is_optional<T>) {
        if (!restore(value.emplace(), next)) value.reset();
        return value.has_value();
    } else if constexpr (vigil::detail::reflected<T> || vigil::detail::wrapper<T>) {
        bool any = false;
        vigil::detail::for_each_address(value, [&](const char* /*name*/, auto* member) {
            vigil::detail::modify_at(member, [&](auto& part) { any = restore(part, next) || any; });
        });
        return any;
    } else {
        const found_field& found = *next++;
        if (found.present && !restore_field(value, found, next)) {
            throw error{error_kind::storage,
                        {},
                        fmt::format("the history holds a value of \"{}\" that does not fit a {}", found.info->name,
                                    vigil::detail::type_name<T>())};
        }
        return found.present;
    }
}

}  // namespace vigil::history::detail
