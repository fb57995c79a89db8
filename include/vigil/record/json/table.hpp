// The lines of a JSON Lines file, with the wanted values picked out. Independent of the event type.
#pragma once

#include <vigil/record/input_buffer.hpp>
#include <vigil/record/keyed_row.hpp>

#include <cstddef>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

namespace vigil::record {

struct json_options {
    std::size_t max_line_bytes = std::size_t{1} << 20;
    std::size_t max_depth = 256;  // of arrays and objects within each other
};

namespace detail {

class json_picker;
class json_template;

class json_table : public keyed_row {
public:
    using options_type = json_options;

    json_table(source input, const json_options& options, std::span<const column_request> requests);
    json_table(json_table&&) noexcept;
    json_table& operator=(json_table&&) noexcept;
    ~json_table();

    // Moves to the next line that is not blank, or returns false at the end.
    [[nodiscard]] bool next();

private:
    bool take_familiar_line();
    std::string_view take_line();
    void learn(std::string_view text, std::span<const slot> slots);

    input_buffer input_;
    json_options options_;
    std::unique_ptr<json_picker> picker_;  // keeps simdjson's header out of the user's build
    std::vector<json_template> templates_;
    std::size_t lines_taken_ = 0;
    std::size_t lines_studied_ = 0;
};

}  // namespace detail
}  // namespace vigil::record
