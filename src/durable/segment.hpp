// A segment is the journal from one snapshot to the next. docs/recovery.md defines the blocks that it adds to a
// journal.
#pragma once

#include <vigil/durable/file_system.hpp>
#include <vigil/durable/folder_options.hpp>
#include <vigil/record/journal/blocks.hpp>

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace vigil::durable::detail {

struct segment_head {
    std::uint32_t version = 1;
    std::uint64_t generation = 0;
    std::uint64_t id = 0;         // random, so that the files of two folders cannot be mixed
    timestamp start{};            // the engine's time
    bool follows_change = false;  // that no journal holds, so only its own snapshot leads here

    BOOST_DESCRIBE_CLASS(segment_head, (), (version, generation, id, start, follows_change), (), ())
};

// Ends a group of blocks, which counts only if its seal is there.
struct seal {
    std::uint64_t segment = 0;
    std::uint64_t synced = 0;  // bytes of the file before this group
    std::uint64_t next = 0;    // the id of the following segment, if this one ends here

    BOOST_DESCRIBE_CLASS(seal, (), (segment, synced, next), (), ())
};

// What is noted at the start of a segment, and at each commit.
struct note {
    source_position source;
    std::string outbox;
};

struct segment {
    segment_head head;
    std::vector<note> notes;    // the opening one, and then those of the commits
    std::uint64_t size = 0;     // to the end of the last of these
    std::uint64_t entries = 0;  // in the whole journal by then
    std::uint64_t next = 0;     // as in a seal
    std::uint64_t sealed_size = 0;

    [[nodiscard]] bool is_used() const { return notes.size() > 1 || next != 0; }
};

// Both throw unless the file is a segment. Damage is an error if it lies before bytes that were known to be synced.
[[nodiscard]] segment_head read_head(file_system& files, const std::filesystem::path& path);
[[nodiscard]] segment read_segment(file_system& files, const std::filesystem::path& path);

[[nodiscard]] std::string opening_of_segment(const segment_head& head, std::uint64_t entries,
                                             const source_position& source, std::string_view outbox);
void add_note(record::detail::block_writer& journal, const source_position& source, std::string_view outbox);
void add_seal(record::detail::block_writer& journal, const seal& ending);

}  // namespace vigil::durable::detail
