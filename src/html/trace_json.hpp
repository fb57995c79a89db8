// A trace in the form that model.js reads.
#pragma once

#include <string>
#include <string_view>
#include <vigil/inspect/trace.hpp>

namespace vigil::inspect {

std::string trace_json(const trace& run, std::string_view title);

}  // namespace vigil::inspect
