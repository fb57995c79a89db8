// The pattern language and the engine.
#pragma once

#include <vigil/core/time.hpp>
