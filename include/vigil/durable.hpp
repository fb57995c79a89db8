// Snapshots and recovery. docs/snapshots.md and docs/recovery.md are the manual. Link vigil::durable.
#pragma once

#include <vigil/core/warnings.hpp>

VIGIL_HEADERS_BEGIN
#include <vigil/durable/any_engine.hpp>
#include <vigil/durable/engine.hpp>
#include <vigil/durable/save.hpp>
#include <vigil/vigil.hpp>
VIGIL_HEADERS_END
