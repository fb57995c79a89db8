// The grammar of RFC 4180, with any delimiter and any of the three line endings.
#pragma once

#include <vigil/record/input_buffer.hpp>

#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

namespace vigil::record::detail {

class csv_splitter {
public:
    // The text given to split() must come from an input_buffer with this padding, which stops the fast scan.
    static constexpr char padding = '"';

    struct outcome {
        std::size_t bytes = 0;          // with the line ending; 0 if the row needs more text
        std::size_t lines = 1;          // more than 1 if a quoted field has line breaks
        const char* problem = nullptr;  // in the field after fields(); `bytes` then covers only the first line
    };

    csv_splitter(char delimiter, bool trim_spaces) : delimiter_{delimiter}, trim_spaces_{trim_spaces} {}

    // Splits the row at the front of `text`. `complete` says that no more text will follow.
    [[nodiscard]] outcome split(std::string_view text, bool complete) {
        if (const std::size_t bytes = split_unquoted(text.data())) [[likely]]
            return {.bytes = bytes};
        return split_any(text, complete);
    }

    // Valid until the text changes or the next split().
    [[nodiscard]] std::span<const std::string_view> fields() const { return {fields_.data(), count_}; }

    [[nodiscard]] char delimiter() const { return delimiter_; }

private:
    std::size_t split_unquoted(const char* row);
    outcome split_any(std::string_view text, bool complete);
    std::string_view unescape(std::string_view field, std::size_t row_limit);
    void add(std::string_view field);

    char delimiter_;
    bool trim_spaces_;
    std::vector<std::string_view> fields_;  // only grows; the first `count_` are the row's
    std::size_t count_ = 0;
    std::vector<char> unescaped_;  // the fields that had doubled quotes
    std::size_t unescaped_size_ = 0;
};

}  // namespace vigil::record::detail
