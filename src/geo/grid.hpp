// Finds the boxes at a position: a grid sized to them, in which a crowded cell has a finer grid of its own.
//
// A box stays in the coarsest grid whose cells it is not small against, so a large one is not copied into every fine
// cell that it covers.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <vector>
#include <vigil/geo/zone.hpp>

namespace vigil::geo::detail {

class grid {
public:
    struct item {
        box bounds;
        std::uint32_t value;
    };

    explicit grid(const std::vector<item>& items);

    // Calls `visit` with the value of each box at the position, and of a few near it, until that returns true.
    // `fetch` gets a value one turn earlier, so that the waits for what two of them point at can overlap.
    bool any_at(position where, const auto& fetch, const auto& visit) const {
        for (const layer* current = layers_.data();;) {
            const double x = current->x.steps_to(where.longitude);
            const double y = current->y.steps_to(where.latitude);
            if (!(current->x.has(x) && current->y.has(y))) return false;

            const auto column = static_cast<std::uint32_t>(x);
            const auto row = static_cast<std::uint32_t>(y);
            const cell* const found = &cells_[current->first_cell + row / steps * current->x.cells + column / steps];
            if (any_in(found, pack(column % steps, row % steps, column % steps, row % steps), fetch, visit))
                return true;
            if (found->finer == 0) return false;
            current = &layers_[found->finer];
        }
    }

private:
    // Within a cell, boxes are rounded outwards to this many steps a side, so that each fits a word.
    static constexpr std::uint32_t steps = 128;
    static constexpr std::uint32_t batch = 8;

    struct axis {
        double origin;
        double scale;
        double end;  // in steps
        std::uint32_t cells;

        double steps_to(double degrees) const { return (degrees - origin) * scale; }
        bool has(double step) const { return step >= 0 && step < end; }
    };

    struct layer {
        axis x;
        axis y;
        std::uint32_t first_cell;
    };

    // Its words are its boxes and then their values, and end where those of the next cell begin.
    struct cell {
        std::uint32_t first_word;
        std::uint32_t finer;  // a layer, or 0
    };

    // A box holds a point if none of its four bytes is greater than the point's.
    static std::uint32_t pack(std::uint32_t west, std::uint32_t south, std::uint32_t east, std::uint32_t north) {
        return west | south << 8U | (steps - 1 - east) << 16U | (steps - 1 - north) << 24U;
    }

    bool any_in(const cell* found, std::uint32_t point, const auto& fetch, const auto& visit) const {
        constexpr std::uint32_t borrows = 0x80808080;
        const std::uint32_t count = (found[1].first_word - found->first_word) / 2;
        const std::uint32_t* const boxes = &words_[found->first_word];
        __builtin_prefetch(boxes + 2 * count);
        for (std::uint32_t first = 0; first < count; first += batch) {
            std::uint32_t hits = 0;
            for (std::uint32_t i = 0; i < batch; ++i) {
                hits |= (((point | borrows) - boxes[first + i]) & borrows) == borrows ? 1U << i : 0;
            }
            const std::uint32_t* const values = boxes + count + first;
            for (hits &= (1U << std::min(batch, count - first)) - 1; hits != 0; hits &= hits - 1) {
                const std::uint32_t next_or_last = (hits & (hits - 1)) | std::bit_floor(hits);
                fetch(values[std::countr_zero(next_or_last)]);
                if (visit(values[std::countr_zero(hits)])) return true;
            }
        }
        return false;
    }

    class builder;

    std::vector<layer> layers_;
    std::vector<cell> cells_;
    std::vector<std::uint32_t> words_;  // with a batch to spare at the end
};

}  // namespace vigil::geo::detail
