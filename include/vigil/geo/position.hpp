// Positions on WGS 84, and the distance between two.
#pragma once

#include <fmt/format.h>

#include <boost/describe/class.hpp>
#include <cmath>
#include <limits>
#include <stdexcept>
#include <vector>

namespace vigil::geo {

// In degrees. It is checked where it is used, so an event that holds one stays a plain struct.
struct position {
    double latitude;
    double longitude;

    bool operator==(const position&) const = default;
};
BOOST_DESCRIBE_STRUCT(position, (), (latitude, longitude))

using path = std::vector<position>;

// An impossible coordinate, a broken polygon, or a zone that is not there.
class invalid_place : public std::invalid_argument {
public:
    using std::invalid_argument::invalid_argument;
};

inline bool is_valid(position where) { return std::abs(where.latitude) <= 90 && std::abs(where.longitude) <= 180; }

// The shortest way over the ellipsoid, in metres, to a millimetre or one part in 10^8.
[[nodiscard]] double distance(position from, position to);

// Adds positions between these, so that edges drawn straight in latitude and longitude take the shortest way.
[[nodiscard]] path shortest_path(const path& waypoints);

namespace detail {

inline constexpr double infinity = std::numeric_limits<double>::infinity();

[[noreturn, gnu::cold]] void refuse(position impossible);

inline void check(position where) {
    if (!is_valid(where)) [[unlikely]]
        refuse(where);
}

// The distance, or any number on the same side of `limit`. That is all a comparison needs, and far cheaper.
[[nodiscard]] double rough_distance(position from, position to, double limit);

}  // namespace detail
}  // namespace vigil::geo

// As `(51.5, -0.12)`. A format applies to both numbers.
template <>
struct fmt::formatter<vigil::geo::position> : fmt::formatter<double> {
    auto format(vigil::geo::position where, fmt::format_context& context) const {
        fmt::format_to(context.out(), "(");
        formatter<double>::format(where.latitude, context);
        fmt::format_to(context.out(), ", ");
        return fmt::format_to(formatter<double>::format(where.longitude, context), ")");
    }
};
