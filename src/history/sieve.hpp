// Tests a filter on the values that SQLite reads, with the index that a broker uses. As SQL, a long filter would take
// quadratic time to prepare, and each of its comparisons would be made on every row.
#pragma once

#include <deque>
#include <span>
#include <vector>
#include <vigil/subscription/filter_index.hpp>

#include "layout.hpp"

namespace vigil::history::detail {

class sieve {
public:
    sieve(const filter& wanted, const pubsub::source& from);

    // Those that the filter reads, each once.
    [[nodiscard]] std::span<const pubsub::field_ref> fields() const { return fields_; }

    // It takes a value for each of fields().
    [[nodiscard]] bool passes(std::span<const sql_value> values, const database& file);

private:
    pubsub::field_ref column_for(pubsub::field_ref field);

    std::vector<pubsub::field_ref> fields_;
    std::deque<pubsub::field_info> columns_;  // the same fields, each read from a part that is just its content
    vigil::detail::block_pool pool_;
    std::deque<pubsub::filter_index::entry> clauses_;
    pubsub::filter_index index_;
    std::vector<pubsub::content> contents_;
    std::vector<const void*> parts_;
};

}  // namespace vigil::history::detail
