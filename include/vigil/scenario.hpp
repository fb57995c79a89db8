// Scenarios: rules with parameters, whose instances come and go while the engine runs. docs/scenarios.md is the manual.
#pragma once

#include <vigil/core/warnings.hpp>

VIGIL_HEADERS_BEGIN
#include <vigil/scenario/scenario.hpp>
#include <vigil/vigil.hpp>
VIGIL_HEADERS_END
