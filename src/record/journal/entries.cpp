#include <vigil/record/journal/convert.hpp>
#include <vigil/record/journal/entries.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace vigil::record::detail {

journal_entries::journal_entries(source input, std::vector<shape> wanted, const journal_options& options)
    : blocks_{std::move(input)}, wanted_{std::move(wanted)}, options_{options} {
    static_cast<void>(encode_schema(wanted_));  // refuses two types of one name
}

bool journal_entries::next_block() {
    do {
        if (unread_.left() != 0) fail("expected the block to end with its last entry");
        const auto block = blocks_.next();
        if (!block) return false;
        position_ = block->position;
        block_end_ = position_ + block->entries;
        if (!block->is_schema) {
            unread_ = byte_reader{block->contents};
        } else
            try {
                adopt(decode_schema(block->contents));
            } catch (const bad_entry& problem) {
                fail(problem.what());
            }
    } while (position_ == block_end_);
    return true;
}

void journal_entries::adopt(std::vector<shape> schema) {
    types_.clear();
    unchanged_ = {none};  // for clock_entry
    for (shape& stored : schema) {
        const auto found = std::ranges::find(wanted_, stored.name, &shape::name);
        const auto place = static_cast<std::size_t>(found - wanted_.begin());
        const bool is_wanted = found != wanted_.end();
        const bool unchanged = is_wanted && *found == stored;
        unchanged_.push_back(unchanged ? place : none);
        types_.push_back({std::move(stored), is_wanted ? std::optional{place} : std::nullopt, unchanged});
    }
}

const journal_entries::recorded_type& journal_entries::type(entry_code code) const {
    const std::size_t index = std::size_t{code} % stamped_entry - 1;
    if (index >= types_.size()) throw bad_entry{"expected an event of a type that is in the schema"};
    return types_[index];
}

void journal_entries::skip(byte_reader& in, const shape& stored) const {
    if (!options_.ignore_other_types) {
        throw bad_entry{"expected one of the listed types: add this one, or set journal_options::ignore_other_types"};
    }
    skip_value(in, stored);
}

void journal_entries::refuse(const bad_entry& problem) {
    std::string name;
    try {
        const auto code = unread_.number<entry_code>();
        if (code == clock_entry || code >= stamped_entry) unread_.bytes(sizeof(std::int64_t));
        const shape& stored = type(code).stored;
        skip_value(unread_, stored);
        name = stored.name;
    } catch (const bad_entry& damage) {
        fail(damage.what());
    }
    throw read_error{{file()}, fmt::format("entry {}, {}: {}", position_, excerpt(name), problem.what())};
}

void journal_entries::fail(std::string_view problem) {
    unread_ = byte_reader{};
    block_end_ = position_;
    blocks_.fail(problem);
}

}  // namespace vigil::record::detail
