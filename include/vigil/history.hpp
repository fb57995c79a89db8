// Events and matches kept in SQLite, and queries on them. docs/history.md is the manual.
#pragma once

#include <vigil/vigil.hpp>

// g++ takes a local of a generic lambda here to shadow a global, such as `step`, that the user declares afterwards.
#if !defined(__clang__)
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wshadow"
#endif

#include <vigil/history/keep.hpp>

#if !defined(__clang__)
#pragma GCC diagnostic pop
#endif
