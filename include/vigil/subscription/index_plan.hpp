// How a clause is filed: under the fields that it holds equal to something, and one field that it bounds.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>
#include <vigil/core/code.hpp>
#include <vigil/subscription/term.hpp>

namespace vigil::detail::pubsub {

inline constexpr std::size_t longest_exact_text = 7;

// A short text is its own code, with its size in the top byte, where that of a long one has no size.
VIGIL_INLINE std::uint64_t text_code(std::string_view text) {
    const std::size_t size = text.size();
    if (size > longest_exact_text) return code_of(text) | sign_bit;
    const auto letter = [&](std::size_t at) { return std::uint64_t{static_cast<unsigned char>(text[at])} << 8 * at; };
    if (size == 0) return 0;
    std::uint64_t code = letter(0) | letter(size / 2) | letter(size - 1);
    if (size > 3) code |= letter(1) | letter(2) | letter(size - 3) | letter(size - 2);
    return code | std::uint64_t{size} << 56U;
}

struct outline {
    std::vector<field_ref> equal;
    std::optional<field_ref> bounded;

    bool operator==(const outline&) const = default;
};

struct index_plan {
    outline form;
    std::uint64_t equal_code = 0;
    ordinal_range range;  // of the bounded field; an open end is the first or last ordinal
    clause unproven;      // what finding the clause in the index does not show

    // Sorting by field gives equal shapes equal outlines.
    explicit index_plan(clause terms) {
        std::ranges::sort(terms, {}, &term::field);
        take_equalities(terms);
        take_tightest_range(terms);
        std::erase_if(terms, [&](const term& each) { return is_proven(each); });
        unproven = std::move(terms);
    }

private:
    static std::uint64_t code_for(const term& equal) { return equal.on_text ? text_code(equal.text) : equal.range.low; }
    static bool is_bound(const term& each) { return each.how >= relation::less && each.how != relation::contains; }

    bool is_proven(const term& each) const {
        if (each.range.empty()) return false;
        if (is_bound(each)) return !each.on_text && form.bounded == each.field;
        return each.how == relation::equal && form.equal.size() == 1 && code_for(each) == equal_code &&
               each.text.size() <= longest_exact_text;
    }

    void take_equalities(const clause& terms) {
        for (const term& each : terms) {
            if (each.how != relation::equal || (!form.equal.empty() && form.equal.back() == each.field)) continue;
            form.equal.push_back(each.field);
            equal_code = combine_codes(equal_code, code_for(each));
        }
    }

    // Prefers a field that is bounded at both ends.
    void take_tightest_range(const clause& terms) {
        const auto ends = [](ordinal_range of) { return int{of.low != 0} + int{of.high != last_ordinal}; };
        ordinal_range own;
        for (std::size_t i = 0; i < terms.size() && !range.empty(); ++i) {
            const term& each = terms[i];
            if (i > 0 && terms[i - 1].field != each.field) own = {};
            if (!is_bound(each)) continue;
            const ordinal_range all = domain_of(each.field.kind());
            if (each.range.low != all.low) own.low = std::max(own.low, each.range.low);
            if (each.range.high != all.high) own.high = std::min(own.high, each.range.high);
            if (own.empty() || ends(own) > ends(range) || form.bounded == each.field) {
                range = own;
                form.bounded = each.field;
            }
        }
    }
};

}  // namespace vigil::detail::pubsub
