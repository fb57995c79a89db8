// The bytes around a journal's contents. docs/journal.md defines them, and they never change within a version.
#pragma once

#include <vigil/record/checksum.hpp>
#include <vigil/record/journal/blocks.hpp>
#include <vigil/record/journal/codec.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

namespace vigil::record::detail {

inline constexpr std::uint32_t journal_version = 1;
inline constexpr std::size_t preamble_size = journal_magic.size() + sizeof journal_version;

inline constexpr std::string_view schema_block = "SCHM";
inline constexpr std::string_view entries_block = "DATA";
inline constexpr std::size_t max_block_contents = std::size_t{1} << 24;

// It has a checksum of its own, so a damaged size is not taken for a file that was cut short.
struct block_header {
    static constexpr std::size_t size = 32;
    static constexpr std::size_t checked_size = size - sizeof(std::uint32_t);

    std::string_view kind;
    std::uint32_t contents_size;
    std::uint64_t position;  // how many entries came before the block
    std::uint32_t entries;
    std::uint64_t contents_checksum;

    void write(char* at) const {
        byte_writer out{at};
        out.bytes(kind.data(), kind.size());
        out.number(contents_size);
        out.number(position);
        out.number(entries);
        out.number(contents_checksum);
        out.number(checksum_of_header(at));
    }

    // For both, `bytes` has at least `size` of them.
    static block_header read_unchecked(std::string_view bytes) {
        byte_reader in{bytes};
        return {in.bytes(entries_block.size()), in.number<std::uint32_t>(), in.number<std::uint64_t>(),
                in.number<std::uint32_t>(), in.number<std::uint64_t>()};
    }

    static std::optional<block_header> read(std::string_view bytes) {
        const block_header header = read_unchecked(bytes);
        const bool intact = header.contents_size <= max_block_contents &&
                            load_little<std::uint32_t>(&bytes[checked_size]) == checksum_of_header(bytes.data());
        return intact ? std::optional{header} : std::nullopt;
    }

    static std::uint32_t checksum_of_header(const char* at) {
        return static_cast<std::uint32_t>(checksum({at, checked_size}));
    }
};

}  // namespace vigil::record::detail
