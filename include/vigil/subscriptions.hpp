// Leased subscriptions to events and matches, made while the engine runs. docs/subscriptions.md is the manual.
#pragma once

#include <vigil/vigil.hpp>

// g++ takes a local of a generic lambda here to shadow a global, such as `step`, that the user declares afterwards.
#if !defined(__clang__)
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wshadow"
#endif

#include <vigil/subscription/broker.hpp>

#if !defined(__clang__)
#pragma GCC diagnostic pop
#endif
