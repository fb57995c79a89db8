// How structs and standard containers are saved, so that state made of them needs no description of its own.
#pragma once

#include <vigil/core/archive.hpp>
#include <vigil/record/journal/schema.hpp>

#include <boost/mp11/algorithm.hpp>
#include <boost/pfr/core.hpp>

#include <cstddef>
#include <iterator>
#include <ranges>
#include <type_traits>
#include <utility>
#include <variant>

namespace vigil::durable::detail {

namespace core = vigil::detail;

// Members that hold nothing are not counted, so that the file does not depend on them.
void persist_members(auto& archive, const auto& for_each_member) {
    std::size_t count = 0;
    for_each_member([&]<class Member>(Member*) { count += std::is_empty_v<Member> ? 0U : 1U; });
    archive.members(count);
    for_each_member([&]<class Member>(Member* member) {
        if constexpr (std::is_array_v<Member> || std::is_scalar_v<Member>) {
            auto aligned = core::value_at(member);
            archive(aligned);
            if (archive.restoring()) core::modify_at(member, [&](auto& value) { value = aligned; });
        } else {
            archive(*member);
        }
    });
}

template <class Container>
auto blank_element() {
    if constexpr (requires { typename Container::mapped_type; }) {
        return std::pair<typename Container::key_type, typename Container::mapped_type>{};
    } else {
        return typename Container::value_type{};
    }
}

template <class Container>
void persist_container(auto& archive, Container& elements) {
    const std::size_t count = archive.count(std::ranges::size(elements));
    if (!archive.restoring()) {
        for (const typename Container::value_type& each : elements) core::persist_element(archive, core::to_save(each));
    } else if constexpr (requires { elements.clear(); }) {
        elements.clear();
        for (std::size_t i = 0; i < count; ++i) {
            auto element = blank_element<Container>();
            core::persist_element(archive, element);
            elements.insert(elements.end(), std::move(element));
        }
    } else {
        archive.require(count == std::ranges::size(elements), "a list as long as its array");
        for (auto& each : elements) core::persist_element(archive, each);
    }
}

template <class... Alternatives>
void persist_variant(auto& archive, std::variant<Alternatives...>& value, const auto& describe) {
    std::size_t held = value.index();
    archive(held);
    archive.require(held < sizeof...(Alternatives), "an alternative that the variant has");
    boost::mp11::mp_with_index<sizeof...(Alternatives)>(held, [&](auto index) {
        describe(archive.restoring() ? value.template emplace<index>() : std::get<index>(value));
    });
}

template <class T>
void persist_structure(auto& archive, T& value) {
    if constexpr (core::is_kind<T, std::pair>) {
        archive.members(2);
        archive(core::to_save(value.first), value.second);
    } else if constexpr (core::is_kind<T, std::variant>) {
        persist_variant(archive, value, [&](auto& held) { archive(held); });
    } else if constexpr (core::reflected<T> && !record::detail::hides_members<T>) {
        persist_members(archive, [&](const auto& visit) {
            core::for_each_address(value, [&](const char* /*name*/, auto* member) { visit(member); });
        });
    } else if constexpr (core::wrapper<T> && !std::ranges::range<T>) {
        persist_members(archive, [&](const auto& visit) { visit(&core::unwrapped(value)); });
    } else if constexpr (std::ranges::sized_range<T> && !std::ranges::view<T>) {
        persist_container(archive, value);
    } else if constexpr (std::is_class_v<T> && std::is_aggregate_v<T>) {
        persist_members(archive, [&](const auto& visit) {
            boost::pfr::for_each_field(value, [&](auto& member) { visit(&member); });
        });
    } else {
        static_assert(core::for_type<T, false>,
                      "A snapshot cannot hold this type: make it a plain struct, or give it a member "
                      "void persist(auto& archive) { archive(a, b); }.");
    }
}

}  // namespace vigil::durable::detail
