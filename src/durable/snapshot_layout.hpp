// The bytes around a snapshot's parts. docs/snapshot-format.md defines them.
#pragma once

#include <vigil/durable/snapshot.hpp>
#include <vigil/record/journal/schema.hpp>

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

namespace vigil::durable::detail {

inline constexpr std::string_view snapshot_magic = "\x89VGS\r\n\x1A\n";
inline constexpr std::uint32_t snapshot_version = 1;

// Every version has the magic, its number and the file's size here, and the checksum last.
inline constexpr std::size_t version_offset = snapshot_magic.size();
inline constexpr std::size_t size_offset = version_offset + sizeof snapshot_version;
inline constexpr std::size_t envelope_head = size_offset + sizeof(std::uint64_t);
inline constexpr std::size_t envelope_tail = sizeof(std::uint64_t);

struct stored_part {
    std::string_view name;
    std::string_view shape;
    std::string_view lists;
};

struct snapshot_contents {
    std::vector<stored_part> parts;
    std::vector<record::detail::shape> event_types;
};

// The result refers into the snapshot. Throws snapshot_error.
[[nodiscard]] snapshot_contents contents_of(const snapshot& saved);

}  // namespace vigil::durable::detail
