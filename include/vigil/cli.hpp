// A command-line program from some rules. Link vigil::cli; docs/command-line.md is the manual.
#pragma once

#include <vigil/inspect.hpp>

#if !defined(__clang__)
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wshadow"  // as in vigil.hpp
#endif

#include <vigil/cli/run.hpp>

#if !defined(__clang__)
#pragma GCC diagnostic pop
#endif
