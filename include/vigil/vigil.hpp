// The pattern language and the engine.
#pragma once

#include <vigil/core/warnings.hpp>

VIGIL_HEADERS_BEGIN
#include <vigil/condition/refusals.hpp>
#include <vigil/core/error.hpp>
#include <vigil/core/field.hpp>
#include <vigil/core/time.hpp>
#include <vigil/engine/any_engine.hpp>
#include <vigil/engine/engine.hpp>
#include <vigil/pattern/after.hpp>
#include <vigil/pattern/all_of.hpp>
#include <vigil/pattern/any_of.hpp>
#include <vigil/pattern/collect.hpp>
#include <vigil/pattern/consecutive.hpp>
#include <vigil/pattern/count_in_window.hpp>
#include <vigil/pattern/event.hpp>
#include <vigil/pattern/every.hpp>
#include <vigil/pattern/extend.hpp>
#include <vigil/pattern/not_within.hpp>
#include <vigil/pattern/repeat.hpp>
#include <vigil/pattern/sequence.hpp>
#include <vigil/pattern/unless.hpp>
#include <vigil/pattern/within.hpp>
#include <vigil/rule/format.hpp>
#include <vigil/rule/rule.hpp>
#include <vigil/view/end_of.hpp>
#include <vigil/view/holds.hpp>
#include <vigil/view/view.hpp>
VIGIL_HEADERS_END
