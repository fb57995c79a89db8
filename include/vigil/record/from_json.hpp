// from_json<T>(text) sets the members of a described struct, such as a scenario's parameters, from a JSON object.
#pragma once

#include <fmt/format.h>

#include <chrono>
#include <string_view>
#include <vigil/core/members.hpp>
#include <vigil/record/column.hpp>
#include <vigil/record/json/tree.hpp>

namespace vigil::record {
namespace detail {

template <class T>
void set_from(const json_node& node, T& target);

template <class T>
void set_members(const json_node& node, T& target) {
    std::vector<std::string_view> names;
    std::apply([&](auto... member) { names = {member.name...}; }, vigil::detail::members_of<T>());
    const std::vector<const json_node*> values = node.members(names);
    auto next = values.begin();
    const auto set_one = [&]<auto Pointer>(vigil::detail::named_member<Pointer>) {
        if (const json_node* value = *next++)
            vigil::detail::modify_at(&(target.*Pointer), [&](auto& member) { set_from(*value, member); });
    };
    std::apply([&](auto... member) { (set_one(member), ...); }, vigil::detail::members_of<T>());
}

template <class T>
void set_from(const json_node& node, T& target) {
    if constexpr (has_default_format<T>) {
        const auto format = default_format(format_for<T>{});
        auto value = format.parse(node.scalar());
        if (!value) node.refuse(format.expected(node.scalar()));
        store(&target, *std::move(value));
    } else if constexpr (vigil::detail::is_duration<T>) {
        target = std::chrono::duration_cast<T>(node.duration());
        if (vigil::detail::to_nanoseconds(target) != node.duration())
            node.refuse("a duration that the member holds exactly");
    } else if constexpr (is_optional<T>) {
        node.is_null() ? target.reset() : set_from(node, target ? *target : target.emplace());
    } else if constexpr (vigil::detail::is_kind<T, std::vector>) {
        target.clear();
        for (const json_node& element : node.elements()) set_from(element, target.emplace_back());
    } else if constexpr (vigil::detail::wrapper<T>) {
        set_from(node, vigil::detail::unwrapped(target));
    } else {
        static_assert(vigil::detail::for_type<T, vigil::detail::reflected<T>>,
                      "from_json needs the names of this type's members or values: use BOOST_DESCRIBE_STRUCT or "
                      "BOOST_DESCRIBE_ENUM.");
        set_members(node, target);
    }
}

}  // namespace detail

// A member that the text leaves out keeps its value in `start`. Throws read_error, which names the member.
template <std::default_initializable T>
[[nodiscard]] T from_json(std::string_view text, T start = {}) {
    detail::set_from(detail::json_node::parse(text), start);
    return start;
}

}  // namespace vigil::record
