#include <vigil/record/error.hpp>

#include <fmt/format.h>

#include <utility>

namespace vigil::record {
namespace {

std::string describe(const location& where, std::string_view problem) {
    std::string place = where.file;
    if (where.line != 0) place += fmt::format(": line {}", where.line);
    if (where.column != 0) place += fmt::format(", column {}", where.column);
    if (!where.column_name.empty()) place += fmt::format(" ({})", where.column_name);
    return fmt::format("{}: {}", place, problem);
}

}  // namespace

read_error::read_error(location where, std::string_view problem)
    : std::runtime_error{describe(where, problem)}, where_{std::move(where)} {}

std::string excerpt(std::string_view text) {
    constexpr std::size_t longest = 60;
    return fmt::format("{:?}{}", text.substr(0, longest), text.size() > longest ? "..." : "");
}

std::string detail::mismatch(std::string_view expected, std::string_view found) {
    return fmt::format("expected {}, found {}", expected, found.empty() ? "nothing" : excerpt(found));
}

}  // namespace vigil::record
