// How structs and standard containers are saved, so that state made of them needs no description of its own.
#pragma once

#include <vigil/core/archive.hpp>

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

// A struct that can be iterated may hold more than its elements.
template <class T>
concept container = std::ranges::sized_range<T> && (!std::is_aggregate_v<T> || core::wrapper<T>) &&
                    requires(T& elements, typename T::value_type&& element) {
                        elements.clear();
                        elements.insert(elements.end(), std::move(element));
                    };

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
    } else {
        elements.clear();
        for (std::size_t i = 0; i < count; ++i) {
            auto element = blank_element<Container>();
            core::persist_element(archive, element);
            elements.insert(elements.end(), std::move(element));
        }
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
    } else if constexpr (requires { core::persist_struct(archive, value); }) {
        core::persist_struct(archive, value);
    } else if constexpr (container<T>) {
        persist_container(archive, value);
    } else if constexpr (core::wrapper<T>) {
        core::persist_members<T>(archive, [&](const auto& visit) { visit(&core::unwrapped(value)); });
    } else if constexpr (std::is_class_v<T> && std::is_aggregate_v<T>) {
        core::persist_members<T>(archive, [&](const auto& visit) {
            boost::pfr::for_each_field(value, [&](auto& member) { visit(&member); });
        });
    } else {
        static_assert(core::for_type<T, false>,
                      "A snapshot cannot hold this type: make it a plain struct, or give it a member "
                      "void persist(auto& archive) { archive(a, b); }.");
    }
}

}  // namespace vigil::durable::detail
