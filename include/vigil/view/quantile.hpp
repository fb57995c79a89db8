// Exact quantiles of a view, in logarithmic time: a treap whose nodes know the size of their subtrees.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <optional>
#include <vigil/condition/value.hpp>
#include <vigil/core/buffer.hpp>
#include <vigil/core/scatter.hpp>

namespace vigil::detail {

template <number Value>
class ranking {
public:
    static constexpr std::string_view spelling = "quantile";

    void add(block_pool& pool, Value value, std::uint32_t copies = 1) {
        if (value != value) return static_cast<void>(nans_ += copies);
        if (nodes_.empty()) nodes_.append(pool);  // `none`, so that an empty subtree has a size to read
        if (free_ == none) {
            free_ = nodes_.size();
            nodes_.append(pool);
        }
        root_ = insert(root_, value, copies);
    }

    void remove(Value value) {
        if (value != value) return static_cast<void>(--nans_);
        index* link = &root_;
        for (; nodes_[*link].value != value; link = &nodes_[*link].child[side_for(*link, value)]) --nodes_[*link].size;
        node& found = nodes_[*link];
        --found.size;
        if (--found.copies != 0) return;
        const index spare = std::exchange(*link, join(found.child[0], found.child[1]));
        found.child[0] = std::exchange(free_, spare);
    }

    // Interpolates between the two nearest ranks, as SQL's PERCENTILE_CONT does.
    std::optional<double> value(double fraction) const {
        if (nans_ != 0) return std::numeric_limits<double>::quiet_NaN();
        if (root_ == none) return std::nullopt;
        const double rank = fraction * (nodes_[root_].size - 1);
        const auto below = static_cast<std::uint32_t>(rank);
        const double low = at_rank(below);
        if (rank == below) return low;
        const double high = at_rank(below + 1);
        return std::isfinite(high - low) ? std::lerp(low, high, rank - below)
                                         : low * (below + 1 - rank) + high * (rank - below);
    }

    // Each value with the number of its copies, in any order.
    void persist(auto& archive) {
        archive(nans_);
        const auto held = std::ranges::count_if(nodes_, [](const node& each) { return each.copies != 0; });
        const std::size_t count = archive.count(static_cast<std::size_t>(held));
        if (!archive.restoring()) {
            for (node& each : nodes_) {
                if (each.copies != 0) archive(each.value, each.copies);
            }
            return;
        }
        for (std::size_t i = 0; i < count; ++i) {
            node saved;
            archive(saved.value, saved.copies);
            archive.require(saved.copies != 0, "a value that is in the view");
            add(archive.pool(), saved.value, saved.copies);
        }
    }

private:
    using index = std::uint32_t;
    static constexpr index none = 0;

    struct node {
        Value value{};
        index child[2]{};
        std::uint32_t copies = 0;
        std::uint32_t size = 0;
        std::uint32_t priority = 0;
    };

    std::size_t side_for(index at, Value value) const { return nodes_[at].value < value ? 1 : 0; }

    void recount(node& parent) {
        parent.size = parent.copies + nodes_[parent.child[0]].size + nodes_[parent.child[1]].size;
    }

    index insert(index at, Value value, std::uint32_t copies) {
        if (at == none) {
            const index added = std::exchange(free_, nodes_[free_].child[0]);
            nodes_[added] = {value, {}, copies, copies, static_cast<std::uint32_t>(scramble(++added_) >> 32U)};
            return added;
        }
        node& parent = nodes_[at];
        parent.size += copies;
        if (parent.value == value) return parent.copies += copies, at;
        const std::size_t side = side_for(at, value);
        const index child = parent.child[side] = insert(parent.child[side], value, copies);
        if (nodes_[child].priority <= parent.priority) return at;
        parent.child[side] = std::exchange(nodes_[child].child[1 - side], at);
        nodes_[child].size = parent.size;
        recount(parent);
        return child;
    }

    index join(index low, index high) {
        if (low == none || high == none) return low == none ? high : low;
        const bool low_on_top = nodes_[low].priority > nodes_[high].priority;
        node& top = nodes_[low_on_top ? low : high];
        top.size = nodes_[low].size + nodes_[high].size;
        top.child[low_on_top ? 1 : 0] = low_on_top ? join(top.child[1], high) : join(low, top.child[0]);
        return low_on_top ? low : high;
    }

    double at_rank(std::uint32_t rank) const {
        for (const node* at = &nodes_[root_];;) {
            const std::uint32_t lower = nodes_[at->child[0]].size;
            if (rank >= lower && rank < lower + at->copies) return static_cast<double>(at->value);
            const bool higher = rank >= lower;
            if (higher) rank -= lower + at->copies;
            at = &nodes_[at->child[higher ? 1 : 0]];
        }
    }

    buffer<node> nodes_;
    index root_ = none;
    index free_ = none;
    std::uint32_t nans_ = 0;
    std::uint32_t added_ = 0;
};

}  // namespace vigil::detail
