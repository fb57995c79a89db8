// The events of support.hpp with the names that a snapshot needs. They then print their members, too.
#pragma once

#include <boost/describe/class.hpp>
#include <string>
#include <vigil/record/values.hpp>

#include "engine/support.hpp"

namespace support {

BOOST_DESCRIBE_STRUCT(A, (), (time, key, v))
BOOST_DESCRIBE_STRUCT(B, (), (time, key, v))
BOOST_DESCRIBE_STRUCT(C, (), (time, key, v))
BOOST_DESCRIBE_STRUCT(Halt, (), (time, v))

template <char Letter>
std::string recorded_name(record::format_for<Event<Letter>>) {
    return {Letter};
}

}  // namespace support
