#include "grid.hpp"

#include <algorithm>
#include <cmath>
#include <deque>
#include <utility>

namespace vigil::geo::detail {

// Coarse layers come first, so that if boxes overlap so much that the memory allowed runs out, all areas fare alike.
class grid::builder {
public:
    builder(grid& built, const std::vector<item>& items) : built_(built), spare_copies_(most_copies * items.size()) {
        for (jobs_.push_back({items, {-90, -180, 90, 180}, 0}); !jobs_.empty(); jobs_.pop_front()) {
            add_layer(jobs_.front());
        }
        built_.words_.resize(built_.words_.size() + batch);
    }

private:
    static constexpr double boxes_per_cell = 3;
    static constexpr std::size_t copies_per_layer = 4;  // of a box, on average
    static constexpr std::size_t most_copies = 16;      // in all the finer layers
    static constexpr std::size_t crowd = 16;
    static constexpr int deepest = 8;

    struct job {
        std::vector<item> items;
        box area;
        int depth;
    };

    // In steps, with both ends included.
    struct extent {
        std::uint32_t low;
        std::uint32_t high;

        std::size_t cells() const { return high / steps - low / steps + 1; }
        bool meets(extent other) const { return low <= other.high && other.low <= high; }
        extent within(std::uint32_t cell) const {
            return {std::max(low, cell * steps) % steps, std::min(high, cell * steps + steps - 1) % steps};
        }
    };

    struct placed {
        const item* source;
        extent x;
        extent y;

        bool is_small() const { return (x.high - x.low + 1) * (y.high - y.low + 1) < steps * steps / 4; }
        bool is_speck() const { return x.high - x.low < 3 && y.high - y.low < 3; }
        bool meets(const placed& other) const { return x.meets(other.x) && y.meets(other.y); }
    };

    static extent extent_on(const axis& along, double low, double high) {
        const auto step = [&](double degrees) {
            return static_cast<std::uint32_t>(std::clamp(along.steps_to(degrees), 0.0, along.end - 1));
        };
        return {step(low), step(high)};
    }

    static placed place(const layer& on, const item& each) {
        return {&each, extent_on(on.x, each.bounds.west, each.bounds.east),
                extent_on(on.y, each.bounds.south, each.bounds.north)};
    }

    static axis make_axis(double origin, double length, double cells) {
        const double end = std::floor(cells) * steps;
        return {origin, (end - 0.5) / length, end, static_cast<std::uint32_t>(cells)};
    }

    // Cells have the proportions of the boxes, and are as fine as they can be without too many copies of those.
    static layer plan(const job& work) {
        constexpr double speck = 1e-9;
        box used;
        double wide = speck;
        double tall = speck;
        for (const item& each : work.items) {
            const box part{std::max(each.bounds.south, work.area.south), std::max(each.bounds.west, work.area.west),
                           std::min(each.bounds.north, work.area.north), std::min(each.bounds.east, work.area.east)};
            used.add(part);
            const double width = part.east - part.west + speck;
            const double height = part.north - part.south + speck;
            wide += width / (width + height);
            tall += height / (width + height);
        }
        if (used.empty()) used = work.area;
        const double width = used.east - used.west + speck;
        const double height = used.north - used.south + speck;

        for (double cells = 1 + static_cast<double>(work.items.size()) / boxes_per_cell;; cells = (cells + 1) / 2) {
            const double columns = std::clamp(std::sqrt(cells * width / height * tall / wide), 1.0, cells);
            const layer tried{make_axis(used.west, width, columns), make_axis(used.south, height, cells / columns), 0};
            std::size_t copies = 0;
            for (const item& each : work.items) {
                const placed at = place(tried, each);
                copies += at.x.cells() * at.y.cells();
            }
            if (copies <= copies_per_layer * work.items.size()) return tried;
        }
    }

    // With a step to spare against rounding.
    static box area_of(const layer& on, std::uint32_t column, std::uint32_t row) {
        const auto degrees = [](const axis& along, double step) { return along.origin + step / along.scale; };
        return {degrees(on.y, row * steps - 1.0), degrees(on.x, column * steps - 1.0),
                degrees(on.y, (row + 1) * steps + 1.0), degrees(on.x, (column + 1) * steps + 1.0)};
    }

    void add_layer(const job& work) {
        layer added = plan(work);
        added.first_cell = static_cast<std::uint32_t>(built_.cells_.size());

        std::vector<std::vector<placed>> contents(std::size_t{added.x.cells} * added.y.cells);
        for (const item& each : work.items) {
            const placed at = place(added, each);
            for (std::uint32_t row = at.y.low / steps; row <= at.y.high / steps; ++row) {
                for (std::uint32_t column = at.x.low / steps; column <= at.x.high / steps; ++column) {
                    contents[row * added.x.cells + column].push_back({&each, at.x.within(column), at.y.within(row)});
                }
            }
        }
        for (std::uint32_t i = 0; i < contents.size(); ++i) {
            const box area = area_of(added, i % added.x.cells, i / added.x.cells);
            add_cell(contents[i], hand_down(contents[i], area, work.depth));
        }
        add_cell({}, 0);
        built_.layers_.push_back(added);
    }

    // Whether some boxes are too small and close for the cell's steps to tell them apart.
    static bool is_blurred(const std::vector<placed>& boxes) {
        return std::ranges::any_of(boxes, [&](const placed& one) {
            const auto merges = [&](const placed& other) { return other.is_speck() && other.meets(one); };
            return one.is_speck() && std::ranges::count_if(boxes, merges) > 2;
        });
    }

    // Moves a crowd of small boxes to a finer layer, and returns the number that it will have.
    std::uint32_t hand_down(std::vector<placed>& boxes, const box& area, int depth) {
        const auto small = static_cast<std::size_t>(std::ranges::count_if(boxes, &placed::is_small));
        if ((small <= crowd && !is_blurred(boxes)) || small > spare_copies_ || depth == deepest) return 0;
        spare_copies_ -= small;

        job finer{{}, area, depth + 1};
        for (const placed& each : boxes) {
            if (each.is_small()) finer.items.push_back(*each.source);
        }
        std::erase_if(boxes, [](const placed& each) { return each.is_small(); });
        jobs_.push_back(std::move(finer));
        return static_cast<std::uint32_t>(built_.layers_.size() + jobs_.size() - 1);
    }

    void add_cell(const std::vector<placed>& boxes, std::uint32_t finer) {
        built_.cells_.push_back({static_cast<std::uint32_t>(built_.words_.size()), finer});
        for (const placed& each : boxes)
            built_.words_.push_back(pack(each.x.low, each.y.low, each.x.high, each.y.high));
        for (const placed& each : boxes) built_.words_.push_back(each.source->value);
    }

    grid& built_;
    std::size_t spare_copies_;
    std::deque<job> jobs_;
};

grid::grid(const std::vector<item>& items) { const builder filler{*this, items}; }

}  // namespace vigil::geo::detail
