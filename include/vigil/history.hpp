// Events and matches kept in SQLite, and queries on them. docs/history.md is the manual.
#pragma once

#include <vigil/core/warnings.hpp>

VIGIL_HEADERS_BEGIN
#include <vigil/history/keep.hpp>
#include <vigil/vigil.hpp>
VIGIL_HEADERS_END
