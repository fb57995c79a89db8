// The attempts that one input may move, put in the order in which they must see it.
#pragma once

#include <algorithm>
#include <compare>
#include <cstdint>
#include <vector>
#include <vigil/condition/frame.hpp>
#include <vigil/core/list.hpp>

namespace vigil::detail {

// An attempt is as old as its opening event. Those split from it follow in order, and the original comes last.
struct age {
    arrival_number opened = 0;
    std::uint64_t split = ~std::uint64_t{0};

    auto operator<=>(const age&) const = default;
};

class candidate_list {
public:
    struct entry {
        age rank;
        list_hook* attempt;
    };

    bool empty() const { return entries_.empty(); }
    void add(age rank, list_hook& attempt) { entries_.push_back({rank, &attempt}); }
    void reserve(std::size_t attempts) { entries_.reserve(attempts); }

    // Visits each attempt once, oldest first, and leaves the list empty.
    void drain(const auto& visit) {
        if (entries_.size() > 1) put_in_order();
        for (const entry& each : entries_) visit(*each.attempt);
        entries_.clear();
    }

private:
    [[gnu::noinline]] void put_in_order() {
        const auto out_of_order = [](const entry& a, const entry& b) { return a.rank >= b.rank; };
        if (std::adjacent_find(entries_.begin(), entries_.end(), out_of_order) == entries_.end()) return;
        std::sort(entries_.begin(), entries_.end(), [](const entry& a, const entry& b) { return a.rank < b.rank; });
        entries_.erase(std::unique(entries_.begin(), entries_.end(), out_of_order), entries_.end());
    }

    std::vector<entry> entries_;
};

}  // namespace vigil::detail
