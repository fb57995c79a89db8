// stack and level. They have a header of their own because programs often use those names for something else.
#pragma once

#include <vigil/core/warnings.hpp>

VIGIL_HEADERS_BEGIN
#include <vigil/engine/stack.hpp>
#include <vigil/vigil.hpp>
VIGIL_HEADERS_END
