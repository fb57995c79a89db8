// The events of entering and leaving. Each is the position event that crossed, so that its fields still apply.
#pragma once

#include <boost/describe/class.hpp>
#include <cstdint>
#include <string>
#include <vigil/core/field.hpp>
#include <vigil/record/values.hpp>

namespace vigil::geo {

struct crossing {
    std::uint32_t zone;  // its id in the map
};
BOOST_DESCRIBE_STRUCT(crossing, (), (zone))

template <class Fix>
struct entered : Fix, crossing {
    using crossing::zone;
    BOOST_DESCRIBE_CLASS(entered, (Fix, crossing), (), (), ())
};

template <class Fix>
struct left : Fix, crossing {
    using crossing::zone;
    BOOST_DESCRIBE_CLASS(left, (Fix, crossing), (), (), ())
};

// What a journal or a history calls them.
template <class Fix>
std::string recorded_name(record::format_for<entered<Fix>>) {
    return record::detail::name_of<Fix>() + "_entered";
}

template <class Fix>
std::string recorded_name(record::format_for<left<Fix>>) {
    return record::detail::name_of<Fix>() + "_left";
}

inline constexpr auto zone_id = field<&crossing::zone>;

}  // namespace vigil::geo
