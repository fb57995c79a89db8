// The hash that gives a key its partition. It is the same on every machine, so docs/cluster-protocol.md defines it.
#pragma once

#include <vigil/core/error.hpp>
#include <vigil/core/keying.hpp>
#include <vigil/core/members.hpp>
#include <vigil/record/checksum.hpp>

#include <bit>
#include <cstdint>
#include <string_view>
#include <tuple>
#include <type_traits>

namespace vigil::nats::detail {

namespace core = vigil::detail;

// Of a type with a std::hash of its own, nothing says which of its members == looks at.
template <class Key>
inline constexpr bool is_portable_key =
    std::is_arithmetic_v<Key> || std::is_enum_v<Key> || core::textual<Key> || core::is_system_time<Key> ||
    core::is_duration<Key> || (!core::has_std_hash<Key> && (core::reflected<Key> || core::wrapper<Key>));
template <class... Parts>
inline constexpr bool is_portable_key<std::tuple<Parts...>> = (is_portable_key<Parts> && ...);

class key_digest {
public:
    std::uint64_t value() const { return value_; }

    template <class T>
    VIGIL_INLINE void add(const T& part) {
        if constexpr (core::fixed_chars<T>) {
            add_word(record::detail::checksum(core::text_in(part)));
        } else if constexpr (core::textual<T>) {
            add_word(record::detail::checksum(std::string_view{part}));
        } else if constexpr (std::is_floating_point_v<T>) {
            add_word(part != part ? 0 : std::bit_cast<std::uint64_t>(static_cast<double>(part) + 0.0));
        } else if constexpr (std::is_integral_v<T>) {
            add_word(static_cast<std::uint64_t>(+part));
        } else if constexpr (std::is_enum_v<T>) {
            add(static_cast<core::integer_of<T>>(part));
        } else if constexpr (core::is_system_time<T>) {
            add(part.time_since_epoch());
        } else if constexpr (core::is_duration<T>) {
            add(core::to_nanoseconds(part).count());
        } else if constexpr (core::is_std_tuple<T>) {
            std::apply([&](const auto&... each) { (add(each), ...); }, part);
        } else if constexpr (core::is_list<T>) {
            for (const auto& each : part) add(each);
        } else {
            core::for_each_address(part, [&](const char* /*name*/, const auto* each) { add(core::value_at(each)); });
        }
    }

private:
    void add_word(std::uint64_t word) {
        constexpr std::uint64_t golden_ratio = 0x9e3779b97f4a7c15;
        value_ = (value_ ^ word) * golden_ratio;
        value_ = (value_ ^ value_ >> 32U) * golden_ratio;
    }

    std::uint64_t value_ = 0;
};

// An event whose key cannot be read goes to the first partition, which reports that.
template <class Keying, class Event>
std::uint64_t hash_key_of(const void* event) {
    key_digest digest;
    core::quietly([&]() VIGIL_INLINED { digest.add(Keying{}.of(*static_cast<const Event*>(event))); });
    return digest.value();
}

constexpr std::uint32_t partition_of(std::uint64_t hash, std::uint32_t partitions) {
    return static_cast<std::uint32_t>((hash >> 32U) * partitions >> 32U);
}

}  // namespace vigil::nats::detail
