// Values as the cells of a CSV file.
#pragma once

#include <vigil/record/matches/json_text.hpp>

#include <string>
#include <string_view>

namespace vigil::record::detail {

// A target for write_value(). A struct or a list becomes JSON within the cell.
class csv_cell : public json_text {
public:
    void null();
    void string(std::string_view text);
    void time(timestamp instant);

    // With its quotes. `protect` puts an apostrophe before text that a spreadsheet would not leave as text.
    [[nodiscard]] std::string spelled(bool protect) const;

private:
    std::string plain_;  // a whole value that needs no JSON
    bool is_text_ = false;
};

}  // namespace vigil::record::detail
