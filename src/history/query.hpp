// Queries, as SQL in which every value is a parameter.
#pragma once

#include <functional>
#include <vector>

#include "layout.hpp"

namespace vigil::history::detail {

void run_query(database& file, const std::vector<event_table>& types, const pubsub::selection& wanted,
               const scope& within, const std::function<void(found_entry&)>& visit);

}  // namespace vigil::history::detail
