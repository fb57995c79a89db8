// The events of entering and leaving. Each is the position event that crossed, so that its fields still apply.
#pragma once

#include <boost/describe/class.hpp>
#include <cstdint>
#include <vigil/core/field.hpp>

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

inline constexpr auto zone_id = field<&crossing::zone>;

}  // namespace vigil::geo
