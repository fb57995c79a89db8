// Agents: a typed state machine for each business process, run by the engine beside its rules.
#pragma once

#include <vigil/core/warnings.hpp>

VIGIL_HEADERS_BEGIN
#include <vigil/agent/handle.hpp>
#include <vigil/agent/kind.hpp>
#include <vigil/agent/runner.hpp>
#include <vigil/vigil.hpp>
VIGIL_HEADERS_END
