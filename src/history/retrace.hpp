// The entries that a file has from beyond the snapshot that an engine recovered from, so that none is kept twice.
#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <string_view>
#include <unordered_set>

#include "batch.hpp"

namespace vigil::history::detail {

// An entry is known by a hash of its bytes in a batch. Those that are alike are counted.
class retrace {
public:
    void expect(const found_entry& kept) {
        if (!kept.is_match && kept.events.empty()) return;  // its type is not listed
        batch entry;
        entry.begin_entry(kept.time, kept.is_match ? match_mark : kept.events.front().type);
        if (kept.is_match) entry.begin_match(kept.facts, kept.events.size());
        for (const found_event& each : kept.events) {
            if (kept.is_match) entry.begin_step(each.step, each.type);
            for (const found_field& field : each.fields)
                entry.put_field(*field.info, field.present, field.number, field.text);
        }
        expected_.insert(hash_of(entry.bytes_from(0)));
        latest_ = std::max(latest_, kept.time);
    }

    // Whether the file has this entry, and it has not been claimed before.
    bool claim(timestamp time, std::string_view entry) {
        if (time > latest_) return false;
        const auto found = expected_.find(hash_of(entry));
        if (found == expected_.end()) return false;
        expected_.erase(found);
        if (expected_.empty()) *this = {};
        return true;
    }

private:
    static std::size_t hash_of(std::string_view entry) { return std::hash<std::string_view>{}(entry); }

    std::unordered_multiset<std::size_t> expected_;
    timestamp latest_ = vigil::detail::dawn;
};

}  // namespace vigil::history::detail
