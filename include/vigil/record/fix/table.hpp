// The messages of a FIX log, with the wanted tags picked out. Independent of the event type.
#pragma once

#include <vigil/record/input_buffer.hpp>
#include <vigil/record/keyed_row.hpp>

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace vigil::record {

struct fix_options {
    bool verify = false;             // refuse a message whose length (9) or checksum (10) is wrong
    bool first_of_repeated = false;  // take the first value of a tag in a repeating group, rather than refuse it
    std::size_t max_message_bytes = std::size_t{1} << 20;  // with the text before it on its line
};

namespace detail {

class fix_table : public keyed_row {
public:
    using options_type = fix_options;

    static constexpr bool tags_match_case = true;  // 35=D is an order, and 35=d a security's definition

    // Throws if a column has neither a tag nor the name of a common field.
    fix_table(source input, const fix_options& options, std::span<const column_request> requests);

    // Moves to the next message, or returns false at the end.
    [[nodiscard]] bool next();

private:
    enum class step { message, other_text, needs_more_text };

    step take_next();
    step take_message(std::string_view text, std::size_t start);
    step take_other_line(std::string_view text);
    step refuse_message(std::string_view text, std::size_t start, const char* field, std::string_view expected);
    void check_size(std::size_t bytes);

    input_buffer input_;
    fix_options options_;
    std::vector<std::uint16_t> slot_of_tag_;  // counted from 1, and 0 if the tag is not wanted
    std::size_t next_line_ = 1;
    bool has_messages_ = false;
    bool has_other_text_ = false;
};

}  // namespace detail
}  // namespace vigil::record
