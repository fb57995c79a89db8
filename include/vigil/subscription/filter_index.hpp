// Finds the clauses that an event passes, without looking at the others.
//
// The clauses of one outline share hash tables of cells, so an event costs a few lookups for each outline, however
// many clauses there are. A cell is an aligned stretch of 2^width ordinals. Any range is the end of one cell and the
// start of the next, at a width near its own, and those halves are thresholds that a heap can find. A range that is
// open at one end has the widest cell.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <functional>
#include <memory>
#include <vector>
#include <vigil/core/hash_chains.hpp>
#include <vigil/core/key_table.hpp>
#include <vigil/core/list.hpp>
#include <vigil/engine/heap.hpp>
#include <vigil/subscription/index_plan.hpp>

namespace vigil::detail::pubsub {

template <class Tag>
heap_hook& heap_hook_of(tagged<Tag, heap_hook>& member) {
    return member;
}

class filter_index {
    struct lower;
    struct upper;

    static constexpr int widest = 64;

    // Its nearest thresholds are beside its code, so that a probe which reaches nothing reads nothing else.
    struct cell {
        std::uint64_t lowest = last_ordinal;
        std::uint64_t highest = 0;
        indexed_heap<std::uint64_t, std::less<>> lows;
        indexed_heap<std::uint64_t, std::greater<>> highs;

        void note_ends() {
            lowest = lows.empty() ? last_ordinal : lows.top().key;
            highest = highs.empty() ? 0 : highs.top().key;
        }
    };
    using cell_table = key_table<std::uint64_t, cell>;

    // The cells of one width. Two whose codes collide are one, and the equalities' codes tell their entries apart.
    struct tier {
        explicit tier(int of_width) : width(of_width) {}

        VIGIL_INLINE std::uint64_t code_at(std::uint64_t equal_code, std::uint64_t ordinal) const {
            return combine_codes(equal_code, width == widest ? 0 : ordinal >> width);
        }

        int width;
        cell_table cells;
    };

    // With a bounded field it uses the tiers. Otherwise the entries of one code are a ring, whose oldest is hashed.
    struct shape : outline {
        shape(outline given, filter_index& in) : outline(std::move(given)), index(&in) {}

        chain_hook end;
        hash_chains oldest{end};
        std::vector<std::unique_ptr<tier>> tiers;
        filter_index* index;
    };

public:
    // It must stay where it is while it is filed. Its `code` is that of its equalities.
    struct entry : chain_hook, list_hook, tagged<lower, heap_hook>, tagged<upper, heap_hook> {
        std::unique_ptr<const clause> unproven;
        void* owner = nullptr;
        shape* home = nullptr;
        tier* level = nullptr;
        cell_table::row* low_cell = nullptr;
        cell_table::row* high_cell = nullptr;
    };

    bool empty() const { return shapes_.empty(); }

    void insert(entry& added, clause terms, block_pool& pool) {
        index_plan plan{std::move(terms)};
        if (plan.range.empty()) return;
        if (!plan.unproven.empty()) added.unproven = std::make_unique<const clause>(std::move(plan.unproven));
        added.code = plan.equal_code;
        added.home = &shape_of(std::move(plan.form));
        added.home->bounded ? join_cells(added, plan.range, pool) : join_ring(added);
    }

    static void erase(entry& filed) {
        if (filed.home == nullptr) return;
        const shape& home = *filed.home;
        home.bounded ? leave_cells(filed) : leave_ring(filed);
        if (home.oldest.size() == 0 && home.tiers.empty())
            std::erase_if(home.index->shapes_, [&](const auto& each) { return each.get() == &home; });
    }

    // `visit` must not change the index.
    VIGIL_INLINE void for_each_passed(const subject& tested, const auto& visit) const {
        const auto test = [&](entry& candidate) VIGIL_INLINED {
            if (!candidate.unproven || is_proved(candidate, tested)) visit(candidate);
        };
        for (const auto& form : shapes_) {
            std::uint64_t code = 0;
            bool is_whole = true;
            for (const field_ref& field : form->equal) {
                const content found = field.read(tested);
                is_whole = is_whole && found.present();
                code = combine_codes(code, field.kind() == field_kind::text ? text_code(found.text()) : found.number);
            }
            if (is_whole) form->bounded ? search_cells(*form, code, tested, test) : search_ring(*form, code, test);
        }
    }

    std::size_t bytes() const {
        std::size_t total = 0;
        for (const auto& form : shapes_) {
            total += sizeof(shape) + form->oldest.bytes();
            for (const auto& each : form->tiers) total += sizeof(tier) + each->cells.bytes();
        }
        return total;
    }

private:
    [[gnu::noinline]] static bool is_proved(const entry& candidate, const subject& tested) {
        return passes(*candidate.unproven, tested);
    }

    static entry& after(entry& member) { return static_cast<entry&>(*member.list_hook::next); }

    static void join_ring(entry& added) {
        shape& home = *added.home;
        chain_hook& oldest = home.oldest.find(added.code);
        if (&oldest != &home.end) return added.link_before(static_cast<entry&>(oldest));
        added.list_hook::next = added.prior = &added;
        home.oldest.insert(added, added.code);
    }

    static void leave_ring(entry& filed) {
        if (filed.chain_hook::linked()) {
            filed.home->oldest.erase(filed);
            if (&after(filed) != &filed) filed.home->oldest.insert(after(filed), filed.code);
        }
        filed.unlink();
    }

    VIGIL_INLINE static void search_ring(shape& form, std::uint64_t code, const auto& test) {
        chain_hook& oldest = form.oldest.find(code);
        if (&oldest == &form.end) return;
        auto* member = static_cast<entry*>(&oldest);
        do {
            test(*member);
        } while ((member = &after(*member)) != &oldest);
    }

    static void join_cells(entry& added, ordinal_range range, block_pool& pool) {
        const auto [low, high] = range;
        const bool is_closed = low != 0 && high != last_ordinal;
        const auto fork = static_cast<int>(std::bit_width((low ^ high) >> 1U));
        const int width = is_closed ? std::min(fork, static_cast<int>(std::bit_width(high - low))) : widest;
        auto& tiers = added.home->tiers;
        const auto found = std::ranges::find(tiers, width, &tier::width);
        added.level = (found != tiers.end() ? *found : tiers.emplace_back(std::make_unique<tier>(width))).get();

        const auto join = [&](std::uint64_t end, auto cell::* heap, heap_hook& member) {
            cell_table::row& row = added.level->cells.find_or_insert({added.level->code_at(added.code, end)});
            (row.*heap).insert(member, end, pool);
            row.note_ends();
            return &row;
        };
        if (low != 0) added.low_cell = join(low, &cell::lows, heap_hook_of<lower>(added));
        if (high != last_ordinal && !(is_closed && low == high))
            added.high_cell = join(high, &cell::highs, heap_hook_of<upper>(added));
    }

    static void leave_cells(entry& filed) {
        cell_table& cells = filed.level->cells;
        const auto leave = [&](cell_table::row* row, auto cell::* heap, heap_hook& member) {
            if (row == nullptr) return;
            (row->*heap).erase(member);
            row->lows.empty() && row->highs.empty() ? cells.erase(*row) : row->note_ends();
        };
        leave(filed.low_cell, &cell::lows, heap_hook_of<lower>(filed));
        leave(filed.high_cell, &cell::highs, heap_hook_of<upper>(filed));
        if (cells.size() == 0)
            std::erase_if(filed.home->tiers, [&](const auto& each) { return each.get() == filed.level; });
    }

    VIGIL_INLINE static void search_cells(const shape& form, std::uint64_t equal_code, const subject& tested,
                                          const auto& test) {
        const content found = form.bounded->read(tested);
        const field_kind kind = form.bounded->kind();
        const std::uint64_t probe = kind == field_kind::text ? ordinal_of(found.text()) : found.number;
        if (!found.present() || !domain_of(kind).holds(probe)) return;
        const auto test_own = [&](entry& reached) VIGIL_INLINED {
            if (reached.code == equal_code) test(reached);
        };
        for (const auto& level : form.tiers) {
            const cell& near = level->cells.find({level->code_at(equal_code, probe)});
            if (near.lowest <= probe)
                near.lows.for_each_reached([&](std::uint64_t low) { return low <= probe; },
                                           [&](heap_hook& each)
                                               VIGIL_INLINED { test_own(owner_of<entry, lower>(each)); });
            if (probe <= near.highest)
                near.highs.for_each_reached([&](std::uint64_t high) { return probe <= high; },
                                            [&](heap_hook& each)
                                                VIGIL_INLINED { test_own(owner_of<entry, upper>(each)); });
        }
    }

    shape& shape_of(outline form) {
        for (const auto& each : shapes_) {
            if (static_cast<const outline&>(*each) == form) return *each;
        }
        return *shapes_.emplace_back(std::make_unique<shape>(std::move(form), *this));
    }

    std::vector<std::unique_ptr<shape>> shapes_;
};

}  // namespace vigil::detail::pubsub
