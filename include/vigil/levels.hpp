// stack and level. They have a header of their own because programs often use those names for something else.
#pragma once

#include <vigil/engine/stack.hpp>
#include <vigil/vigil.hpp>
