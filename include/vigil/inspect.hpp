// Seeing what rules do: traces and their explanations, counters, and rules as text or as a graph.
// Any engine also answers statistics() and progress().
#pragma once

#include <vigil/core/warnings.hpp>

VIGIL_HEADERS_BEGIN
#include <vigil/inspect/counters.hpp>
#include <vigil/inspect/describe.hpp>
#include <vigil/inspect/graph.hpp>
#include <vigil/inspect/traced.hpp>
#include <vigil/inspect/why_not.hpp>
#include <vigil/vigil.hpp>
VIGIL_HEADERS_END
