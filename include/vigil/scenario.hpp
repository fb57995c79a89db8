// Scenarios: rules with parameters, whose instances come and go while the engine runs. docs/scenarios.md is the manual.
#pragma once

#include <vigil/scenario/scenario.hpp>
#include <vigil/vigil.hpp>
