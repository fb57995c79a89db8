#include "segment.hpp"

#include <optional>

#include "../record/journal/framing.hpp"
#include "bookkeeping.hpp"

namespace vigil::durable::detail {
namespace {

using record::detail::block_header;
using record::detail::block_writer;
using record::detail::preamble_size;

constexpr std::string_view head_block = "head";
constexpr std::string_view note_block = "note";
constexpr std::string_view seal_block = "seal";

struct intact_block {
    block_header header;
    std::string_view contents;
};

std::optional<intact_block> block_at(std::string_view file, std::size_t offset) {
    if (file.size() < offset + block_header::size) return std::nullopt;
    const auto header = block_header::read(file.substr(offset));
    if (!header) return std::nullopt;
    const std::string_view contents = file.substr(offset + block_header::size, header->contents_size);
    if (record::detail::checksum(contents) != header->contents_checksum) return std::nullopt;
    return intact_block{*header, contents};
}

template <class Value>
Value contents_of(const intact_block& block) {
    byte_reader in{block.contents};
    return take_noted<Value>(in);
}

void add_block_of(block_writer& journal, std::string_view kind, const auto& value) {
    std::string bytes;
    note_down(bytes, value);
    journal.add_block(kind, bytes);
}

segment_head head_in(std::string_view file, const std::filesystem::path& path) {
    const auto first = block_at(file, preamble_size);
    if (!file.starts_with(record::detail::journal_magic) || !first || first->header.kind != head_block)
        refuse_storage(path, "it is damaged, or is not from the folder of a durable engine");
    if (const auto version = contents_of<std::uint32_t>(*first); version != segment_head{}.version)
        refuse_storage(path, fmt::format("it is of format {}, which needs a later Vigil", version));
    return contents_of<segment_head>(*first);
}

// A power cut may keep the end of a group and lose its middle, so blocks after the damage prove nothing by themselves.
bool was_synced(std::string_view file, std::size_t damage, std::uint64_t id) {
    for (std::size_t at = file.find(seal_block, damage); at != file.npos; at = file.find(seal_block, at + 1)) {
        const auto block = block_at(file, at);
        if (!block) continue;
        if (const auto found = contents_of<seal>(*block); found.segment == id && found.synced > damage) return true;
    }
    return false;
}

}  // namespace

segment_head read_head(file_system& files, const std::filesystem::path& path) {
    constexpr std::uint64_t enough = 4096;
    return head_in(files.read(path, 0, enough), path);
}

segment read_segment(file_system& files, const std::filesystem::path& path) {
    const std::string file = files.read(path, 0, file_system::all);
    segment found{.head = head_in(file, path), .notes = {}};
    std::string noted;
    std::size_t offset = preamble_size;
    while (const auto block = block_at(file, offset)) {
        offset += block_header::size + block->contents.size();
        if (block->header.kind == note_block) noted += block->contents;
        if (block->header.kind != seal_block) continue;

        const auto ending = contents_of<seal>(*block);
        if (ending.segment != found.head.id) break;  // old bytes that a power cut has brought to light
        found.sealed_size = offset;
        found.next = ending.next;
        if (found.next != 0) return found;
        byte_reader in{noted};
        found.notes.push_back({take_noted<source_position>(in), std::string{rest_of(in)}});
        found.size = offset;
        found.entries = block->header.position;
        noted.clear();
    }
    if (found.notes.empty() || was_synced(file, offset, found.head.id))
        refuse_storage(path, fmt::format("it is damaged at byte {}, among inputs that were acknowledged", offset));
    return found;
}

std::string opening_of_segment(const segment_head& head, std::uint64_t entries, const source_position& source,
                               std::string_view outbox) {
    std::string bytes;
    block_writer journal{record::sink::text(bytes), entries};
    journal.add_preamble();
    add_block_of(journal, head_block, head);
    add_note(journal, source, outbox);
    add_seal(journal, {.segment = head.id});
    journal.flush();
    return bytes;
}

void add_note(block_writer& journal, const source_position& source, std::string_view outbox) {
    constexpr std::size_t piece = 32 * 1024;
    std::string position;
    note_down(position, source);
    for (const std::string_view bytes : {std::string_view{position}, outbox}) {
        for (std::size_t at = 0; at < bytes.size(); at += piece) journal.add_block(note_block, bytes.substr(at, piece));
    }
}

void add_seal(block_writer& journal, const seal& ending) { add_block_of(journal, seal_block, ending); }

}  // namespace vigil::durable::detail
