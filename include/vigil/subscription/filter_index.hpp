// Finds the clauses that an event could pass, without looking at the others.
//
// Clauses are grouped by their shape: the fields that they hold equal to something, and one field that they bound.
// A shape is a hash table of cells, so an event costs one lookup per shape, however many clauses there are.
//
// A cell is an aligned stretch of 2^width ordinals. Any range is the end of one cell and the start of the next, at a
// width near its own, and those halves are thresholds that a heap can find. A range open at one end has the widest
// cell.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <functional>
#include <memory>
#include <vector>
#include <vigil/core/key_table.hpp>
#include <vigil/core/list.hpp>
#include <vigil/engine/heap.hpp>
#include <vigil/subscription/term.hpp>

namespace vigil::detail::pubsub {

template <class Tag>
heap_hook& heap_hook_of(tagged<Tag, heap_hook>& member) {
    return member;
}

class filter_index {
    struct lower;
    struct upper;

    struct cell {
        short_list unbounded;
        indexed_heap<std::uint64_t, std::less<>> lows;
        indexed_heap<std::uint64_t, std::greater<>> highs;
    };
    using cell_table = key_table<std::uint64_t, cell>;

    struct outline {
        std::vector<field_ref> equal;
        std::optional<field_ref> bounded;
        int width = 64;

        bool operator==(const outline&) const = default;
    };

    struct shape : outline {
        explicit shape(outline given) : outline(std::move(given)) {}
        cell_table cells;
    };

public:
    // It must stay where it is while it is filed.
    struct entry : list_hook, tagged<lower, heap_hook>, tagged<upper, heap_hook> {
        clause terms;
        shape* home = nullptr;
        cell_table::row* first = nullptr;  // has it as unbounded, or has its low end
        cell_table::row* second = nullptr;
    };

    bool empty() const { return shapes_.empty(); }

    void insert(entry& added, block_pool& pool) {
        outline form;
        const std::uint64_t equal_code = take_equalities(added.terms, form);
        const ordinal_range range = take_tightest_range(added.terms, form);
        if (range.empty()) return;

        const bool has_low = range.low != 0;
        const bool has_high = range.high != last_ordinal;
        std::uint64_t split = range.high;
        if (has_low && has_high) {
            const auto fork = static_cast<int>(std::bit_width((range.low ^ range.high) >> 1U));
            form.width = std::min(fork, static_cast<int>(std::bit_width(range.high - range.low)));
            split = range.high >> fork << fork;
        }
        added.home = &shape_of(std::move(form));
        const auto cell_at = [&](std::uint64_t ordinal) {
            const std::uint64_t code = cell_code(equal_code, ordinal, added.home->width);
            return &added.home->cells.find_or_insert({code});
        };
        if (!has_low && !has_high) (added.first = cell_at(0))->unbounded.push_back(added);
        if (has_low) (added.first = cell_at(range.low))->lows.insert(heap_hook_of<lower>(added), range.low, pool);
        if (has_high && !(has_low && range.low == range.high))
            (added.second = cell_at(split))->highs.insert(heap_hook_of<upper>(added), range.high, pool);
    }

    void erase(entry& filed) {
        if (filed.home == nullptr) return;
        cell_table& cells = filed.home->cells;
        const auto drop_if_empty = [&](cell_table::row& row) {
            if (row.unbounded.empty() && row.lows.empty() && row.highs.empty()) cells.erase(row);
        };
        if (filed.first != nullptr) {
            filed.list_hook::linked() ? filed.first->unbounded.erase(filed)
                                      : filed.first->lows.erase(heap_hook_of<lower>(filed));
            drop_if_empty(*filed.first);
        }
        if (filed.second != nullptr) {
            filed.second->highs.erase(heap_hook_of<upper>(filed));
            drop_if_empty(*filed.second);
        }
        if (cells.size() == 0) std::erase_if(shapes_, [&](const auto& each) { return each.get() == filed.home; });
    }

    // `visit` must not change the index.
    void for_each_passed(const subject& tested, const auto& visit) const {
        const auto test = [&](entry& candidate) {
            if (passes(candidate.terms, tested)) visit(candidate);
        };
        for (const auto& form : shapes_) {
            std::uint64_t code = 0;
            for (const field_ref& field : form->equal) code = combine_codes(code, code_of_field(field, tested));
            const std::uint64_t probe = form->bounded ? ordinal_of_field(*form->bounded, tested) : 0;
            code = cell_code(code, probe, form->width);
            const cell& found = form->cells.find({code});
            found.unbounded.for_each([&](list_hook& each) { test(static_cast<entry&>(each)); });
            found.lows.for_each_reached([&](std::uint64_t low) { return low <= probe; },
                                        [&](heap_hook& each) { test(owner_of<entry, lower>(each)); });
            found.highs.for_each_reached([&](std::uint64_t high) { return probe <= high; },
                                         [&](heap_hook& each) { test(owner_of<entry, upper>(each)); });
        }
    }

    std::size_t bytes() const {
        std::size_t total = 0;
        for (const auto& form : shapes_) total += sizeof(shape) + form->cells.bytes();
        return total;
    }

private:
    static std::uint64_t cell_code(std::uint64_t equal_code, std::uint64_t ordinal, int width) {
        return width == 64 ? equal_code : combine_codes(equal_code, ordinal >> width);
    }

    static std::uint64_t code_of_field(const field_ref& field, const subject& tested) {
        const content found = field.read(tested);
        return field.kind() == field_kind::text ? code_of(found.text()) : found.number;
    }

    static std::uint64_t ordinal_of_field(const field_ref& field, const subject& tested) {
        const content found = field.read(tested);
        return field.kind() == field_kind::text ? ordinal_of(found.text()) : found.number;
    }

    // Sorts the terms by field, which gives equal shapes equal outlines.
    static std::uint64_t take_equalities(clause& terms, outline& form) {
        std::ranges::sort(terms, {}, &term::field);
        std::uint64_t code = 0;
        for (const term& each : terms) {
            if (each.how != relation::equal || (!form.equal.empty() && form.equal.back() == each.field)) continue;
            form.equal.push_back(each.field);
            code = combine_codes(code, each.on_text ? code_of(std::string_view{each.text}) : each.range.low);
        }
        return code;
    }

    // Prefers a field that is bounded at both ends.
    static ordinal_range take_tightest_range(const clause& terms, outline& form) {
        const auto ends = [](ordinal_range range) { return int{range.low != 0} + int{range.high != last_ordinal}; };
        ordinal_range best;
        ordinal_range range;
        for (std::size_t i = 0; i < terms.size(); ++i) {
            const term& each = terms[i];
            if (i > 0 && terms[i - 1].field != each.field) range = {};
            if (each.how < relation::less) continue;
            const ordinal_range all = domain_of(each.field.kind());
            if (each.range.low != all.low) range.low = std::max(range.low, each.range.low);
            if (each.range.high != all.high) range.high = std::min(range.high, each.range.high);
            if (range.empty()) return range;
            if (ends(range) > ends(best) || form.bounded == each.field) {
                best = range;
                form.bounded = each.field;
            }
        }
        return best;
    }

    shape& shape_of(outline form) {
        for (const auto& each : shapes_) {
            if (static_cast<const outline&>(*each) == form) return *each;
        }
        return *shapes_.emplace_back(std::make_unique<shape>(std::move(form)));
    }

    std::vector<std::unique_ptr<shape>> shapes_;
};

}  // namespace vigil::detail::pubsub
