// A trace as one web page that needs no other file and no network. Link vigil::html.
#pragma once

#include <string>
#include <string_view>
#include <vigil/inspect/trace.hpp>

namespace vigil::inspect {

// A lane for each key, with its events, attempts, deadlines and matches. A click on one shows its explanation.
[[nodiscard]] std::string html_timeline(const trace& run, std::string_view title = "Vigil");

}  // namespace vigil::inspect
