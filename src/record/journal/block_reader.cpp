#include <vigil/record/journal/blocks.hpp>

#include <fmt/core.h>

#include <utility>

#include "framing.hpp"

namespace vigil::record {

damaged_journal::damaged_journal(std::string file, std::uint64_t intact_bytes, std::string_view problem)
    : read_error{{std::move(file)}, fmt::format("byte {}: {}", intact_bytes, problem)}, intact_bytes_{intact_bytes} {}

namespace detail {

block_reader::block_reader(source input) : input_{std::move(input), '\0'} {}

void block_reader::read_preamble() {
    const std::string_view start = input_.peek(preamble_size);
    next_offset_ = preamble_size;
    if (!journal_magic.starts_with(start.substr(0, journal_magic.size()))) fail("expected a journal of Vigil's");
    if (start.size() < preamble_size) tear();

    const auto version = load_little<std::uint32_t>(start.data() + journal_magic.size());
    if (version != journal_version) {
        fail(fmt::format("expected format version {}, found {}, which needs a later Vigil", journal_version, version));
    }
    input_.consume(preamble_size);
}

std::optional<block_reader::block> block_reader::next() {
    if (next_offset_ == 0) read_preamble();
    while (!input_.peek(block_header::size).empty()) {
        block_offset_ = next_offset_;
        if (input_.unread().size() < block_header::size) tear();
        const auto header = block_header::read(input_.unread());
        if (!header) refuse_block(1);

        const std::size_t size = block_header::size + header->contents_size;
        const std::string_view bytes = input_.peek(size).substr(0, size);
        if (bytes.size() < size) tear();
        const std::string_view kind = bytes.substr(0, entries_block.size());  // peek() may have moved the header's
        const std::string_view contents = bytes.substr(block_header::size);
        if (checksum(contents) != header->contents_checksum) refuse_block(size);
        if (header->position != next_position_.value_or(header->position)) {
            fail(fmt::format("expected the block after entry {}, found the one after {}", *next_position_,
                             header->position));
        }
        input_.consume(size);
        next_offset_ += size;
        next_position_ = header->position + header->entries;

        if (kind == schema_block || kind == entries_block) {
            return block{kind == schema_block, header->position, header->entries, contents};
        }
        const bool may_be_ignored = kind[0] >= 'a' && kind[0] <= 'z' && header->entries == 0;
        if (!may_be_ignored) fail(fmt::format("a block of the kind {} needs a later Vigil", excerpt(kind)));
    }
    return std::nullopt;
}

// A power cut can leave zeros or old bytes where the last write should be. With a block after them, they are damage.
void block_reader::refuse_block(std::size_t known_size) {
    for (input_.consume(known_size); input_.peek(block_header::size).size() >= block_header::size; input_.consume(1)) {
        if (!block_header::read(input_.unread())) continue;
        input_.abandon();
        throw damaged_journal{file(), block_offset_, "the journal is damaged: a checksum is wrong, and blocks follow"};
    }
    tear();
}

void block_reader::tear() {
    input_.abandon();
    throw torn_tail{file(), block_offset_, "the journal has a torn tail; every block before it has been read"};
}

void block_reader::fail(std::string_view problem) {
    input_.abandon();
    throw read_error{{file()}, fmt::format("byte {}: {}", block_offset_, problem)};
}

}  // namespace detail
}  // namespace vigil::record
