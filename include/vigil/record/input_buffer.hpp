// The unread part of a source, in one piece of memory.
#pragma once

#include <vigil/record/source.hpp>

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace vigil::record::detail {

class input_buffer {
public:
    // The unread text is always followed by this many copies of `padding`. A scanner can load whole words at the end,
    // and if it stops at that character it needs no bounds check.
    static constexpr std::size_t padding_size = 64;

    input_buffer(source input, char padding);

    [[nodiscard]] std::string_view unread() const { return unread_; }
    void consume(std::size_t bytes) { unread_.remove_prefix(bytes); }

    // Whether unread() is all that there will be.
    [[nodiscard]] bool exhausted() const { return exhausted_; }

    // These move the unread text. If they throw, the input has ended.
    void read_block();
    std::string_view peek(std::size_t bytes);

    void abandon();

    [[nodiscard]] const std::string& name() const { return input_.name(); }

private:
    source input_;
    char padding_;
    std::vector<char> bytes_;
    std::string_view unread_;
    bool exhausted_ = false;
};

// The size of the first line of `text`, with its ending: LF, CRLF or CR.
[[nodiscard]] std::size_t first_line_size(std::string_view text);

}  // namespace vigil::record::detail
