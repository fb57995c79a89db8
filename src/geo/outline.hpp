// The edges of a zone, under a tree of boxes.
#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <span>
#include <vector>
#include <vigil/geo/zone.hpp>

namespace vigil::geo::detail {

// Straight in latitude and longitude, and never across the date line. Its ends may be the same.
struct edge {
    position from;
    position to;

    box bounds() const {
        return {std::min(from.latitude, to.latitude), std::min(from.longitude, to.longitude),
                std::max(from.latitude, to.latitude), std::max(from.longitude, to.longitude)};
    }
};

struct flat_view;

class outline {
public:
    outline() = default;
    explicit outline(std::vector<edge> edges);

    bool empty() const { return edges_.empty(); }
    std::span<const edge> edges() const { return edges_; }
    box bounds() const { return empty() ? box{} : boxes_[1]; }

    // The runs of edges that follow on from each other.
    std::vector<path> chains() const;

    // Of the edges due north of a position, those that run west less those that run east. Nothing if it is on one.
    std::optional<int> winding(position where) const;

    // Metres to the nearest edge.
    double distance(position from) const;
    double rough_distance(position from, double limit) const;

private:
    static constexpr std::size_t edges_in_leaf = 8;

    // Visits each leaf for which `gap` is at most `reach`, the nearer box first. Visits may lower it.
    void search(const auto& gap, const double& reach, const auto& visit) const;
    void search_flat(flat_view view, const double& reach, const auto& measure, const auto& visit) const;
    std::span<const edge> edges_under(std::size_t leaf) const;
    double distant(position from) const;

    std::vector<edge> edges_;
    std::vector<box> boxes_;  // a complete binary tree: the children of box i are 2i and 2i + 1
};

}  // namespace vigil::geo::detail
