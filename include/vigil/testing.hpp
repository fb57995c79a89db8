// Tests and back-tests of rules. Link vigil::testing; docs/testing.md is the manual.
#pragma once

#include <vigil/inspect.hpp>

#if !defined(__clang__)
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wshadow"  // as in vigil.hpp
#endif

#include <vigil/testing/backtest.hpp>
#include <vigil/testing/compare.hpp>
#include <vigil/testing/golden.hpp>
#include <vigil/testing/replay.hpp>
#include <vigil/testing/run.hpp>
#include <vigil/testing/timeline.hpp>

#if !defined(__clang__)
#pragma GCC diagnostic pop
#endif
