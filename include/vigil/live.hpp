// Runs an engine on live feeds: out of order, duplicated, and sometimes silent. Link vigil::live.
#pragma once

#include <vigil/core/warnings.hpp>

VIGIL_HEADERS_BEGIN
#include <vigil/live/pinning.hpp>
#include <vigil/live/runner.hpp>
#include <vigil/live/sequencer.hpp>
VIGIL_HEADERS_END
