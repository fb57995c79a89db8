// Tests and back-tests of rules. Link vigil::testing; docs/testing.md is the manual.
#pragma once

#include <vigil/core/warnings.hpp>

VIGIL_HEADERS_BEGIN
#include <vigil/inspect.hpp>
#include <vigil/testing/backtest.hpp>
#include <vigil/testing/compare.hpp>
#include <vigil/testing/golden.hpp>
#include <vigil/testing/replay.hpp>
#include <vigil/testing/run.hpp>
#include <vigil/testing/timeline.hpp>
VIGIL_HEADERS_END
