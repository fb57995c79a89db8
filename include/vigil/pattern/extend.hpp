// What an operator written outside the library is made of. docs/extending.md builds one.
#pragma once

#include <vigil/pattern/event.hpp>
#include <vigil/pattern/pattern.hpp>

namespace vigil::extend {

using detail::instant;
using detail::is_instant;
using detail::outcome;
using detail::pattern;
using detail::pattern_base;
using detail::state_of;
using detail::validator;

}  // namespace vigil::extend
