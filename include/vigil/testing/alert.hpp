// A match with its types taken away, so that those of different rules can be listed, stored and compared.
#pragma once

#include <string>
#include <vigil/core/time.hpp>

namespace vigil::testing {

struct alert {
    std::string rule;
    std::string key;
    timestamp opened;  // the time of its earliest event, or `time` if none has one
    timestamp time;
    std::string text;  // as fmt prints the match
};

}  // namespace vigil::testing
