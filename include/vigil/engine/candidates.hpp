// The attempts that one input may move, put in the order in which they must see it.
#pragma once

#include <algorithm>
#include <compare>
#include <cstdint>
#include <vector>
#include <vigil/condition/frame.hpp>
#include <vigil/core/inline.hpp>

namespace vigil::detail {

// An attempt is as old as its opening event. Those split from it follow in order, and the original comes last.
struct age {
    arrival_number opened = 0;
    std::uint64_t split = ~std::uint64_t{0};

    auto operator<=>(const age&) const = default;
};

// Room for the candidates of an input that has several. It does not know their type, so all rules share its code.
class crowd {
public:
    struct entry {
        age rank;
        void* attempt;
    };

    void reserve(std::size_t attempts) { entries_.assign(attempts + 1, {}); }  // which also touches the pages
    void clear() { entries_.clear(); }

    [[gnu::noinline]] void add(arrival_number opened, std::uint64_t split, void* attempt) {
        entry& added = entries_.emplace_back();
        added.rank.opened = opened;
        added.rank.split = split;
        added.attempt = attempt;
    }

    // Each attempt once, oldest first, and then a null one.
    [[gnu::noinline]] const entry* in_order() {
        const auto out_of_order = [](const entry& a, const entry& b) { return a.rank >= b.rank; };
        // A hash chain has its newest first.
        if (entries_.front().rank > entries_.back().rank) std::reverse(entries_.begin(), entries_.end());
        if (std::adjacent_find(entries_.begin(), entries_.end(), out_of_order) != entries_.end()) {
            std::sort(entries_.begin(), entries_.end(), [](const entry& a, const entry& b) { return a.rank < b.rank; });
            entries_.erase(std::unique(entries_.begin(), entries_.end(), out_of_order), entries_.end());
        }
        entries_.emplace_back();
        return entries_.data();
    }

private:
    std::vector<entry> entries_;
};

// Most inputs have one candidate at most, and that one never leaves a register.
template <class Attempt>
class candidates {
public:
    explicit candidates(crowd& room) : room_(room) {}

    bool empty() const { return first_ == nullptr; }

    VIGIL_INLINE void add(Attempt& found) {
        if (first_ == nullptr) {
            first_ = &found;
        } else if (first_ != &found) {
            if (!std::exchange(crowded_, true)) {
                room_.clear();
                queue(*first_);
            }
            queue(found);
        }
    }

    VIGIL_INLINE void for_each(const auto& visit) const {
        const crowd::entry* next = crowded_ ? room_.in_order() : nullptr;
        const auto take_next = [&]() VIGIL_INLINED {
            return next != nullptr ? static_cast<Attempt*>(next++->attempt) : nullptr;
        };
        for (Attempt* each = crowded_ ? take_next() : first_; each != nullptr; each = take_next()) visit(*each);
    }

private:
    VIGIL_INLINE void queue(Attempt& found) { room_.add(found.rank().opened, found.rank().split, &found); }

    crowd& room_;
    Attempt* first_ = nullptr;
    bool crowded_ = false;
};

}  // namespace vigil::detail
