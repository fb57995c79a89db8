// Places on the earth: zones, conditions on them, and entering and leaving as events. Link vigil::geo.
#pragma once

#include <vigil/core/warnings.hpp>

VIGIL_HEADERS_BEGIN
#include <vigil/geo/conditions.hpp>
#include <vigil/geo/crossings.hpp>
#include <vigil/geo/geojson.hpp>
#include <vigil/vigil.hpp>
VIGIL_HEADERS_END
