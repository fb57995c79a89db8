// A command-line program from some rules. Link vigil::cli; docs/command-line.md is the manual.
#pragma once

#include <vigil/core/warnings.hpp>

VIGIL_HEADERS_BEGIN
#include <vigil/cli/run.hpp>
#include <vigil/inspect.hpp>
VIGIL_HEADERS_END
