// Seeing what rules do: traces and their explanations, counters, and rules as text or as a graph.
// Any engine also answers statistics() and progress().
#pragma once

#include <vigil/vigil.hpp>

#if !defined(__clang__)
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wshadow"  // as in vigil.hpp
#endif

#include <vigil/inspect/counters.hpp>
#include <vigil/inspect/describe.hpp>
#include <vigil/inspect/graph.hpp>
#include <vigil/inspect/traced.hpp>
#include <vigil/inspect/why_not.hpp>

#if !defined(__clang__)
#pragma GCC diagnostic pop
#endif
