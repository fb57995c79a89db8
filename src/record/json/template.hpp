// The lines of a feed repeat a few forms, and differ only in their values. Once simdjson has accepted one line of a
// form, the next needs no parsing: the text between its values is compared, and the values are cut out.
#pragma once

#include <vigil/record/keyed_row.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

namespace vigil::record::detail {

class json_template {
public:
    // From a line that simdjson has read into `slots`. Nothing if a wanted value is not a plain scalar.
    static std::optional<json_template> learn(std::string_view line, std::span<const keyed_row::slot> slots);

    // The size of the line at the front of `text`, which is padded with NULs, or 0 if it has another form.
    // Strings with escapes or outside ASCII never match, so simdjson checks those. A failure may leave slots filled.
    [[nodiscard]] std::size_t match(std::string_view text, std::span<keyed_row::slot> slots) const;

    bool operator==(const json_template&) const = default;

private:
    enum class hole : std::uint8_t { none, string, bare };

    // Up to 16 bytes that must be there, and then perhaps a value.
    struct step {
        std::array<std::uint64_t, 2> words{};
        std::array<std::uint64_t, 2> masks{};
        std::size_t size = 0;
        std::size_t slot = 0;
        hole value = hole::none;
        keyed_row::presence found = keyed_row::presence::absent;  // if the value is not wanted

        bool operator==(const step&) const = default;
    };

    step& add_literal(std::string_view literal);

    std::vector<step> steps_;
};

}  // namespace vigil::record::detail
