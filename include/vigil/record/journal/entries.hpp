// The entries of a journal, with its event types matched to the program's. Independent of those types.
#pragma once

#include <vigil/record/journal/blocks.hpp>
#include <vigil/record/journal/codec.hpp>
#include <vigil/record/journal/schema.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace vigil::record {

struct journal_options {
    bool ignore_other_types = false;  // pass over events of types that are not listed, rather than refuse them
};

namespace detail {

class journal_entries {
public:
    struct recorded_type {
        shape stored;
        std::optional<std::size_t> wanted;  // its place among the program's types
        bool unchanged;
    };

    journal_entries(source input, std::vector<shape> wanted, const journal_options& options);

    // Moves to the next entry, whose bytes the caller then takes from unread(), or returns false at the end.
    [[nodiscard]] bool next() {
        if (position_ == block_end_ && !next_block()) [[unlikely]]
            return false;
        ++position_;
        return true;
    }

    [[nodiscard]] byte_reader& unread() { return unread_; }

    // The place of the type among the program's, or `none` unless this is an event of that very shape, with no stamp.
    [[nodiscard]] std::size_t unchanged_type(entry_code code) const {
        return code < unchanged_.size() ? unchanged_[code] : none;
    }
    static constexpr std::size_t none = ~std::size_t{0};

    // Throws bad_entry if there is no such type.
    [[nodiscard]] const recorded_type& type(entry_code code) const;

    // Passes over an event that the program has no type for, and throws unless that is allowed.
    void skip(byte_reader& in, const shape& stored) const;

    // Passes over the event at the front of unread(), which could not be read, and throws.
    [[noreturn]] void refuse(const bad_entry& problem);

    [[nodiscard]] std::uint64_t position() const { return position_; }
    [[nodiscard]] const std::string& file() const { return blocks_.file(); }

private:
    bool next_block();
    void adopt(std::vector<shape> schema);
    [[noreturn]] void fail(std::string_view problem);

    block_reader blocks_;
    std::vector<shape> wanted_;
    journal_options options_;
    std::vector<recorded_type> types_;
    std::vector<std::size_t> unchanged_;  // by entry code
    byte_reader unread_;
    std::uint64_t position_ = 0;
    std::uint64_t block_end_ = 0;
};

}  // namespace detail
}  // namespace vigil::record
