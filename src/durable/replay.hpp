// Gives an engine the inputs of a segment again.
#pragma once

#include <vigil/durable/folder_options.hpp>
#include <vigil/durable/subject.hpp>

#include <vector>

namespace vigil::durable::detail {

// The types of a durable engine's journal, in the order of their codes.
[[nodiscard]] std::vector<record::detail::shape> journal_types(const subject& engine);

struct replay_counts {
    std::uint64_t inputs = 0;
    std::uint64_t errors = 0;
};

// What the engine throws is only counted: it threw the same when the host gave it the input, and went on.
void replay(record::source inputs, subject& engine, const record::journal_options& options, replay_counts& counts);

}  // namespace vigil::durable::detail
