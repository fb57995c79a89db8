#include "sieve.hpp"

#include <algorithm>

namespace vigil::history::detail {

sieve::sieve(const filter& wanted, const pubsub::source& from) {
    for (pubsub::clause& terms : pubsub::bind(wanted, from)) {
        for (pubsub::term& each : terms) each.field = column_for(each.field);
        index_.insert(clauses_.emplace_back(), std::move(terms), pool_);
    }
    contents_.resize(fields_.size());
    for (const pubsub::content& each : contents_) parts_.push_back(&each);
}

pubsub::field_ref sieve::column_for(pubsub::field_ref field) {
    const auto place = static_cast<std::uint32_t>(std::ranges::find(fields_, field) - fields_.begin());
    if (place == fields_.size()) {
        fields_.push_back(field);
        columns_.push_back(*field.info);
        columns_.back().read = [](const void* part) { return *static_cast<const pubsub::content*>(part); };
    }
    return {&columns_[place], place};
}

bool sieve::passes(std::span<const sql_value> values, const database& file) {
    for (std::size_t i = 0; i < contents_.size(); ++i) contents_[i] = content_of(*fields_[i].info, values[i], file);
    bool passed = false;
    index_.for_each_passed({parts_.data()}, [&](const pubsub::filter_index::entry&) { passed = true; });
    return passed;
}

}  // namespace vigil::history::detail
