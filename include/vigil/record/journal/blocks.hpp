// A journal as a run of checksummed blocks. Independent of the event types.
#pragma once

#include <vigil/record/error.hpp>
#include <vigil/record/input_buffer.hpp>
#include <vigil/record/sink.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace vigil::record {

// A block of a journal is cut short or fails its checksum. Every entry before it has been read.
class damaged_journal : public read_error {
public:
    damaged_journal(std::string file, std::uint64_t intact_bytes, std::string_view problem);

    // Cutting the file to this size leaves a sound journal.
    [[nodiscard]] std::uint64_t intact_bytes() const noexcept { return intact_bytes_; }

private:
    std::uint64_t intact_bytes_;
};

// No block follows the damage, as when a crash ends a write half way.
class torn_tail : public damaged_journal {
public:
    using damaged_journal::damaged_journal;
};

namespace detail {

inline constexpr std::string_view journal_magic = "\x89VGJ\r\n\x1A\n";

// An entry starts with one of these, or with its type's place in the schema, counted from 1.
using entry_code = std::uint16_t;
inline constexpr entry_code clock_entry = 0;
inline constexpr entry_code stamped_entry = 0x8000;  // added to an event's code if a time comes before the event

class block_writer {
public:
    block_writer(sink output, std::string_view schema, std::uint64_t position);
    // Writes nothing yet, so that it can also go on with a file that has been begun.
    block_writer(sink output, std::uint64_t position);
    block_writer(block_writer&&) noexcept = default;
    block_writer& operator=(block_writer&&) = delete;
    ~block_writer();

    // Room for the next entry, which must be filled before any other call.
    [[nodiscard]] char* add_entry(std::size_t size) {
        if (size > static_cast<std::size_t>(block_limit_ - end_)) [[unlikely]]
            start_block(size);
        ++position_;
        end_ += size;
        return end_ - size;
    }

    void add_preamble();
    void add_block(std::string_view kind, std::string_view contents);  // one that has no entries

    void flush();
    void sync();

    [[nodiscard]] std::uint64_t position() const { return position_; }

private:
    void start_block(std::size_t entry_size);
    void seal_block(std::string_view kind);
    void require_health() const;

    sink output_;
    std::vector<char> buffer_;  // sealed blocks, and then the open one
    char* block_ = nullptr;     // the open block, if there is one
    char* block_limit_ = nullptr;
    char* end_ = nullptr;
    std::uint64_t block_position_ = 0;
    std::uint64_t position_;
    bool failed_ = false;
};

class block_reader {
public:
    struct block {
        bool is_schema;
        std::uint64_t position;
        std::uint32_t entries;
        std::string_view contents;  // valid until the next block
    };

    explicit block_reader(source input);

    // Nothing at the end, and after an error has been thrown.
    [[nodiscard]] std::optional<block> next();

    // Ends the input, and throws.
    [[noreturn]] void fail(std::string_view problem);

    [[nodiscard]] const std::string& file() const { return input_.name(); }

private:
    void read_preamble();
    [[noreturn]] void refuse_block(std::size_t known_size);
    [[noreturn]] void tear();

    input_buffer input_;
    std::uint64_t block_offset_ = 0;
    std::uint64_t next_offset_ = 0;
    std::optional<std::uint64_t> next_position_;
};

}  // namespace detail
}  // namespace vigil::record
