// The attempts that one input may move, put in the order in which they must see it.
#pragma once

#include <algorithm>
#include <compare>
#include <cstdint>
#include <functional>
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

    // A way through the entries that ends at a null attempt.
    struct walk {
        const entry* next = nullptr;
        std::ptrdiff_t step = 0;
    };

    void reserve(std::size_t attempts) { entries_.assign(attempts + 2, {}); }  // which also touches the pages

    [[gnu::noinline]] void start(arrival_number opened, std::uint64_t split, void* attempt) {
        entries_.clear();
        entries_.emplace_back();
        append(opened, split, attempt);
        rises_ = falls_ = true;
    }

    [[gnu::noinline]] void add(arrival_number opened, std::uint64_t split, void* attempt) {
        rises_ &= entries_.back().rank.opened < opened;
        falls_ &= entries_.back().rank.opened > opened;
        append(opened, split, attempt);
    }

    // Each attempt once, oldest first. As a rule a list has its oldest first, and a hash chain its newest.
    [[gnu::noinline]] walk in_order() {
        if (falls_) return {&entries_.back(), -1};
        const auto older = [](const entry& a, const entry& b) { return a.rank < b.rank; };
        if (const auto first = entries_.begin() + 1; !rises_) {
            if (!std::is_sorted(first, entries_.end(), older)) std::sort(first, entries_.end(), older);
            entries_.erase(std::unique(first, entries_.end(), std::not_fn(older)), entries_.end());
        }
        entries_.emplace_back();
        return {&entries_[1], 1};
    }

private:
    VIGIL_INLINE void append(arrival_number opened, std::uint64_t split, void* attempt) {
        entry& added = entries_.emplace_back();
        added.rank.opened = opened;
        added.rank.split = split;
        added.attempt = attempt;
    }

    std::vector<entry> entries_;
    bool rises_ = true;
    bool falls_ = true;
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
            if (!std::exchange(crowded_, true)) room_.start(first_->rank().opened, first_->rank().split, first_);
            room_.add(found.rank().opened, found.rank().split, &found);
        }
    }

    VIGIL_INLINE void for_each(const auto& visit) const {
        crowd::walk way = crowded_ ? room_.in_order() : crowd::walk{};
        for (void* each = crowded_ ? way.next->attempt : first_; each != nullptr;) {
            visit(*static_cast<Attempt*>(each));
            each = crowded_ ? (way.next += way.step)->attempt : nullptr;
        }
    }

private:
    crowd& room_;
    Attempt* first_ = nullptr;
    bool crowded_ = false;
};

}  // namespace vigil::detail
