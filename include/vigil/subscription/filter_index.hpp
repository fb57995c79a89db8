// Finds the clauses that an event passes, without looking at the others.
//
// The clauses of one outline share a hash table of cells, so an event costs a few lookups for each outline, however
// many clauses there are. A cell is an aligned stretch of 2^width ordinals. Any range is the end of one cell and the
// start of the next, at a width near its own, and those halves are thresholds that a heap can find. A range that is
// open at one end has the widest cell.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <functional>
#include <memory>
#include <tuple>
#include <vector>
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

    struct cell {
        indexed_heap<std::uint64_t, std::less<>> lows;
        indexed_heap<std::uint64_t, std::greater<>> highs;
    };
    using cell_key = std::tuple<std::uint64_t, std::uint64_t, int>;  // the equalities' code, which cell, its width
    using cell_table = key_table<cell_key, cell>;
    using list_table = key_table<std::uint64_t, short_list>;

    // It uses the cells if it has a bounded field, and otherwise the lists.
    struct shape : outline {
        shape(outline given, filter_index& in) : outline(std::move(given)), index(&in) {}

        list_table lists;
        cell_table cells;
        std::vector<int> widths;  // that have cells
        std::array<std::size_t, widest + 1> cells_of_width{};
        filter_index* index;
    };

public:
    // It must stay where it is while it is filed.
    struct entry : list_hook, tagged<lower, heap_hook>, tagged<upper, heap_hook> {
        std::unique_ptr<const clause> unproven;
        shape* home = nullptr;
        chain_hook* first = nullptr;  // its list, or the cell of its low end
        chain_hook* second = nullptr;
    };

    bool empty() const { return shapes_.empty(); }

    void insert(entry& added, clause terms, block_pool& pool) {
        index_plan plan{std::move(terms)};
        if (plan.range.empty()) return;
        if (!plan.unproven.empty()) added.unproven = std::make_unique<const clause>(std::move(plan.unproven));
        shape& home = *(added.home = &shape_of(std::move(plan.form)));
        if (!home.bounded) {
            list_table::row& list = home.lists.find_or_insert({plan.equal_code});
            list.push_back(added);
            added.first = &list;
            return;
        }

        const auto [low, high] = plan.range;
        const bool is_closed = low != 0 && high != last_ordinal;
        const auto fork = static_cast<int>(std::bit_width((low ^ high) >> 1U));
        const int width = is_closed ? std::min(fork, static_cast<int>(std::bit_width(high - low))) : widest;
        if (low != 0)
            cell_at(home, plan.equal_code, low, width, added.first).lows.insert(heap_hook_of<lower>(added), low, pool);
        if (high != last_ordinal && !(is_closed && low == high))
            cell_at(home, plan.equal_code, high, width, added.second)
                .highs.insert(heap_hook_of<upper>(added), high, pool);
    }

    static void erase(entry& filed) {
        if (filed.home == nullptr) return;
        shape& home = *filed.home;
        if (!home.bounded) {
            auto& list = static_cast<list_table::row&>(*filed.first);
            list.erase(filed);
            if (list.empty()) home.lists.erase(list);
        } else {
            leave_cell(home, filed.first, &cell::lows, heap_hook_of<lower>(filed));
            leave_cell(home, filed.second, &cell::highs, heap_hook_of<upper>(filed));
        }
        if (home.lists.size() + home.cells.size() == 0)
            std::erase_if(home.index->shapes_, [&](const auto& each) { return each.get() == &home; });
    }

    // `visit` must not change the index.
    VIGIL_INLINE void for_each_passed(const subject& tested, const auto& visit) const {
        const auto test = [&](entry& candidate) VIGIL_INLINED {
            if (!candidate.unproven || passes(*candidate.unproven, tested)) visit(candidate);
        };
        for (const auto& form : shapes_) {
            std::uint64_t code = 0;
            bool is_whole = true;
            for (const field_ref& field : form->equal) {
                const content found = field.read(tested);
                is_whole = is_whole && found.present();
                code = combine_codes(code, field.kind() == field_kind::text ? text_code(found.text()) : found.number);
            }
            if (!is_whole) continue;
            if (form->bounded) {
                search_cells(*form, code, tested, test);
            } else {
                form->lists.find({code}).for_each([&](list_hook& each)
                                                      VIGIL_INLINED { test(static_cast<entry&>(each)); });
            }
        }
    }

    std::size_t bytes() const {
        std::size_t total = 0;
        for (const auto& form : shapes_) total += sizeof(shape) + form->lists.bytes() + form->cells.bytes();
        return total;
    }

private:
    // The width is added to the code unmixed, since cells that differ only in it are few.
    VIGIL_INLINE static decltype(auto) with_key(std::uint64_t equal_code, std::uint64_t ordinal, int width,
                                                const auto& use) {
        const std::uint64_t number = width == widest ? 0 : ordinal >> width;
        const cell_key key{equal_code, number, width};
        return use(
            coded<cell_key>{key, combine_codes(equal_code, number) + (static_cast<std::uint64_t>(width) << 48U)});
    }

    static cell& cell_at(shape& home, std::uint64_t equal_code, std::uint64_t ordinal, int width, chain_hook*& kept) {
        const std::size_t before = home.cells.size();
        auto& row = with_key(equal_code, ordinal, width,
                             [&](coded<cell_key> key) -> auto& { return home.cells.find_or_insert(key); });
        if (home.cells.size() != before && home.cells_of_width.at(static_cast<std::size_t>(width))++ == 0)
            home.widths.push_back(width);
        kept = &row;
        return row;
    }

    static void leave_cell(shape& home, chain_hook* kept, auto cell::* heap, heap_hook& member) {
        if (kept == nullptr) return;
        auto& row = static_cast<cell_table::row&>(*kept);
        (row.*heap).erase(member);
        if (!row.lows.empty() || !row.highs.empty()) return;
        const int width = std::get<2>(cell_table::key_of(row));
        if (--home.cells_of_width.at(static_cast<std::size_t>(width)) == 0) std::erase(home.widths, width);
        home.cells.erase(row);
    }

    static void search_cells(const shape& form, std::uint64_t equal_code, const subject& tested, const auto& test) {
        const content found = form.bounded->read(tested);
        const field_kind kind = form.bounded->kind();
        const std::uint64_t probe = kind == field_kind::text ? ordinal_of(found.text()) : found.number;
        if (!found.present() || !domain_of(kind).holds(probe)) return;
        for (const int width : form.widths) {
            with_key(equal_code, probe, width, [&](coded<cell_key> key) VIGIL_INLINED {
                const cell_table::row& near = form.cells.find(key);
                if (form.cells.is_vacant(near)) return;
                near.lows.for_each_reached([&](std::uint64_t low) { return low <= probe; },
                                           [&](heap_hook& each) { test(owner_of<entry, lower>(each)); });
                near.highs.for_each_reached([&](std::uint64_t high) { return probe <= high; },
                                            [&](heap_hook& each) { test(owner_of<entry, upper>(each)); });
            });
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
