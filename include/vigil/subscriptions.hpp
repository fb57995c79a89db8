// Leased subscriptions to events and matches, made while the engine runs. docs/subscriptions.md is the manual.
#pragma once

#include <vigil/core/warnings.hpp>

VIGIL_HEADERS_BEGIN
#include <vigil/subscription/broker.hpp>
#include <vigil/vigil.hpp>
VIGIL_HEADERS_END
