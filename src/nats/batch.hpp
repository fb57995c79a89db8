// A message of a partition's input: a head, and entries in the order of one engine. docs/cluster-protocol.md has the
// bytes.
#pragma once

#include <boost/describe/class.hpp>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vigil/core/little_endian.hpp>
#include <vigil/record/journal/codec.hpp>

namespace vigil::nats::detail {

namespace core = vigil::detail;
using record::detail::bad_entry;

// Where an input or an instant comes in the order of one engine. What it causes to be emitted has the same place.
struct place {
    timestamp time = core::dawn;
    std::uint64_t serial = 0;  // a publisher's number and position; 0 for the instant, which comes before any input

    place successor() const { return {time, serial + 1}; }

    // Spelled out, since g++ does not inline the default.
    bool operator==(const place&) const = default;
    VIGIL_INLINE std::strong_ordering operator<=>(const place& other) const {
        const std::int64_t own = time.time_since_epoch().count();
        const std::int64_t others = other.time.time_since_epoch().count();
        return own != others ? own <=> others : serial <=> other.serial;
    }

    BOOST_DESCRIBE_CLASS(place, (), (time, serial), (), ())
};

inline constexpr place beyond_all{core::never, ~std::uint64_t{0}};

inline constexpr unsigned position_bits = 56;
constexpr std::uint64_t serial_of(std::uint32_t publisher, std::uint64_t position) {
    return std::uint64_t{publisher} << position_bits | position;
}
constexpr std::uint64_t position_in(place at) { return at.serial & ((std::uint64_t{1} << position_bits) - 1); }

// Publishers are the sources up to this one, which takes the events that have no time. Lanes come after it.
inline constexpr std::uint32_t timeless_publisher = 255;
constexpr bool is_publisher(std::uint32_t source) { return source <= timeless_publisher; }

struct batch_head {
    std::uint64_t definition = 0;  // the cluster's fingerprint
    std::uint32_t source = 0;
    std::uint64_t epoch = 0;
    std::uint64_t first = 0;  // how many entries the source has sent this partition before
    place until{};            // with this batch it has sent all that it has up to here
    bool finishes = false;

    static constexpr std::size_t size = 45;

    BOOST_DESCRIBE_CLASS(batch_head, (), (definition, source, epoch, first, until, finishes), (), ())
};

// An event's code is twice its type's index plus `first_event`, and one more if it is to be loaded.
enum entry_code : std::uint32_t { clock_entry, end_instances_entry, first_event };

struct entry {
    place at;
    std::uint32_t code = 0;
    std::string_view payload;

    static constexpr std::size_t head_size = 20;
    static constexpr unsigned size_bits = 22;
    static constexpr std::size_t most_types = ((1U << (32 - size_bits)) - first_event) / 2;

    static constexpr std::uint32_t code_of(std::size_t type, bool loads) {
        return static_cast<std::uint32_t>(first_event + 2 * type + (loads ? 1 : 0));
    }

    // Returns where the payload goes.
    VIGIL_INLINE static char* write_head(char* room, place at, std::uint32_t code, std::size_t size) {
        record::detail::byte_writer out{room};
        out.number(at.time.time_since_epoch().count());
        out.number(at.serial);
        out.number(code << size_bits | static_cast<std::uint32_t>(size));
        return out.at;
    }

    // Throws bad_entry.
    VIGIL_INLINE static entry read(record::detail::byte_reader& in) {
        const char* const head = in.bytes(head_size).data();
        const auto tag = core::load_little<std::uint32_t>(head + 16);
        return {{timestamp{std::chrono::nanoseconds{core::load_little<std::int64_t>(head)}},
                 core::load_little<std::uint64_t>(head + 8)},
                tag >> size_bits,
                in.bytes(tag & ((1U << size_bits) - 1))};
    }
};

// For the records of the protocol itself.
std::string encoded(const auto& value) {
    std::string bytes;
    record::detail::byte_appender out{bytes};
    record::detail::encode(out, value);
    return bytes;
}

template <class T>
T decoded(std::string_view bytes) {
    T value{};
    record::detail::byte_reader in{bytes};
    record::detail::decode(in, value);
    return value;
}

}  // namespace vigil::nats::detail
