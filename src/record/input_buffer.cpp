#include <vigil/record/error.hpp>
#include <vigil/record/input_buffer.hpp>

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <utility>

#include "ascii.hpp"

namespace vigil::record::detail {

input_buffer::input_buffer(source input, char padding)
    : input_{std::move(input)},
      padding_{padding},
      bytes_(padding_size, padding),
      unread_{bytes_.data(), bytes_.data()} {}

void input_buffer::read_block() {
    std::string_view block;
    try {
        block = input_.next_block();
    } catch (const read_error&) {
        abandon();  // or the stump of a row would be read as a whole one
        throw;
    }
    exhausted_ = block.empty();

    constexpr std::size_t cache_line = 64;
    const std::size_t size = unread_.size() + block.size();
    if (bytes_.size() < cache_line + size + padding_size) {
        const auto offset = unread_.data() - bytes_.data();
        bytes_.resize(cache_line + size + padding_size);
        unread_ = {bytes_.data() + offset, unread_.size()};
    }

    // Some processors copy several times faster if the source and the target lie alike within their cache lines.
    const auto address = [](const char* at) { return reinterpret_cast<std::uintptr_t>(at); };
    char* const start = bytes_.data() + (address(block.data()) - address(bytes_.data() + unread_.size())) % cache_line;
    std::memmove(start, unread_.data(), unread_.size());
    block.copy(start + unread_.size(), block.size());
    std::fill_n(start + size, padding_size, padding_);
    unread_ = {start, size};
}

std::string_view input_buffer::peek(std::size_t bytes) {
    while (unread_.size() < bytes && !exhausted_) read_block();
    return unread_;
}

void input_buffer::abandon() {
    consume(unread_.size());
    exhausted_ = true;
}

std::size_t first_line_size(std::string_view text) {
    const auto size = static_cast<std::size_t>(std::ranges::find_if(text, is_line_ending) - text.begin());
    return std::min(text.size(), size + (text.substr(size).starts_with("\r\n") ? 2 : 1));
}

}  // namespace vigil::record::detail
