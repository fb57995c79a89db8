// Saves a described struct with the names of its members. One that was not saved gets its default, and one that has
// gone is passed over.
#pragma once

#include <vigil/core/archive.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>

namespace vigil::durable::detail {

namespace core = vigil::detail;

template <class T>
void persist_by_name(auto& archive, T& value);

// An empty struct need not be described.
template <class T>
inline constexpr std::size_t member_count = 0;
template <core::reflected T>
inline constexpr std::size_t member_count<T> = std::tuple_size_v<decltype(core::members_of<T>())>;

// Calls visit(place, name, address).
template <class T>
void for_each_named_member([[maybe_unused]] T& value, [[maybe_unused]] const auto& visit) {
    if constexpr (member_count<T> != 0) {
        std::size_t place = 0;
        core::for_each_address(value, [&](const char* name, auto* member) { visit(place++, name, member); });
    }
}

template <class T>
void write_members(auto& archive, T& value) {
    archive.count(member_count<T>);
    for_each_named_member(value, [&](std::size_t, const char* name, auto* member) {
        archive.text(name);
        archive.enclosed([&] { core::modify_at(member, [&](auto& held) { persist_by_name(archive, held); }); });
    });
}

template <class T>
void reset_unsaved_members(T& value, const std::array<bool, member_count<T>>& was_saved) {
    T fresh{};
    std::array<void*, member_count<T>> defaults{};
    for_each_named_member(fresh, [&](std::size_t place, const char*, auto* member) { defaults[place] = member; });
    for_each_named_member(value, [&]<class Member>(std::size_t place, const char*, Member* member) {
        if (was_saved[place]) return;
        auto* const initial = static_cast<Member*>(defaults[place]);
        core::modify_at(member,
                        [&](auto& held) { core::modify_at(initial, [&](auto& given) { held = std::move(given); }); });
    });
}

template <class T>
void read_members(auto& archive, T& value) {
    std::array<bool, member_count<T>> was_saved{};
    for (std::size_t left = archive.count(0); left > 0; --left) {
        const std::string_view saved = archive.text({});
        archive.enclosed([&] {
            bool is_known = false;
            for_each_named_member(value, [&](std::size_t place, const char* name, auto* member) {
                if (saved != name) return;
                core::modify_at(member, [&](auto& held) { persist_by_name(archive, held); });
                was_saved[place] = is_known = true;
            });
            if (!is_known) archive.skip_rest();
        });
    }
    if (std::ranges::count(was_saved, false) != 0) reset_unsaved_members(value, was_saved);
}

template <class T>
void persist_by_name(auto& archive, T& value) {
    if constexpr (!requires { value.persist(archive); } && (std::is_empty_v<T> || core::described_struct<T>)) {
        archive.restoring() ? read_members(archive, value) : write_members(archive, value);
    } else {
        archive(value);
    }
}

}  // namespace vigil::durable::detail
