#include "outline.hpp"

#include <array>
#include <bit>
#include <cmath>
#include <utility>

#include "wgs84.hpp"

namespace vigil::geo::detail {

// Edges are measured two at a time.
using twin = double __attribute__((vector_size(2 * sizeof(double))));

inline twin lesser(twin one, twin other) { return one < other ? one : other; }
inline twin greater(twin one, twin other) { return one > other ? one : other; }

// A flat map, with a position at its origin.
struct flat_view {
    flat_map map;
    position origin;

    double squared_gap(const box& bounds) const {
        const double east = std::max(bounds.west - origin.longitude, origin.longitude - bounds.east);
        const double north = std::max(bounds.south - origin.latitude, origin.latitude - bounds.north);
        return squared(positive_part(east) * map.east) + squared(positive_part(north) * map.north);
    }

    // The least that `measure` gives for the way, east and north, to the nearest point of each edge.
    double least_over(std::span<const edge> edges, const auto& measure) const {
        twin least{infinity, infinity};
        for (std::size_t i = 0; i < edges.size(); i += 2) {
            const edge& one = edges[i];
            const edge& other = edges[std::min(i + 1, edges.size() - 1)];
            const twin longitude{one.from.longitude, other.from.longitude};
            const twin latitude{one.from.latitude, other.from.latitude};
            const twin x = (origin.longitude - longitude) * map.east;
            const twin y = (origin.latitude - latitude) * map.north;
            const twin dx = (twin{one.to.longitude, other.to.longitude} - longitude) * map.east;
            const twin dy = (twin{one.to.latitude, other.to.latitude} - latitude) * map.north;
            const twin share = lesser(greater((x * dx + y * dy) / (dx * dx + dy * dy + 1e-20), twin{}), twin{1, 1});
            least = lesser(least, measure(share * dx - x, share * dy - y));
        }
        return std::min(least[0], least[1]);
    }
};

namespace {

// Finds the point of some edges that is nearest through the earth, by halving each until it is as good as straight.
class chord_search {
public:
    explicit chord_search(position from) : from_(in_space(from)) {}

    double gap(const box& bounds) const {
        if (bounds.empty()) return infinity;
        const position middle = between({bounds.south, bounds.west}, {bounds.north, bounds.east}, 0.5);
        const double across = std::hypot(bounds.north - bounds.south,
                                         (bounds.east - bounds.west) * widest_cosine(bounds.south, bounds.north));
        return (in_space(middle) - from_).length() - across / 2 * degree * widest_radius;
    }

    void try_each(std::span<const edge> edges) {
        for (const edge& line : edges) {
            const piece whole = measure(line, in_space(line.from), in_space(line.to));
            if (whole.least() < reach) refine(whole);
        }
    }

    double reach = std::numeric_limits<double>::max();
    position nearest{};

private:
    struct piece {
        edge line;
        point_in_space start;
        point_in_space end;
        double to_chord;
        double share;  // of the way along the chord, where that is nearest
        double sag;    // at most how far it is from its chord

        double least() const { return to_chord - sag; }
    };

    static double widest_cosine(double south, double north) { return cosine(std::clamp(0.0, south, north)); }

    piece measure(const edge& line, const point_in_space& start, const point_in_space& end) const {
        const point_in_space along = end - start;
        const point_in_space away = from_ - start;
        const double share = along.dot(along) > 0 ? std::clamp(away.dot(along) / along.dot(along), 0.0, 1.0) : 0;
        const box bounds = line.bounds();
        const double north = (bounds.north - bounds.south) * degree;
        const double east = (bounds.east - bounds.west) * degree;
        const double bend =
            squared(north) + 2 * north * east + squared(east) * widest_cosine(bounds.south, bounds.north);
        return {line, start, end, (away - along * share).length(), share, bend * widest_radius / 8};
    }

    void refine(const piece& whole) {
        if (whole.sag <= 1e-3 + 1e-8 * whole.least()) {
            reach = whole.least();
            nearest = between(whole.line.from, whole.line.to, whole.share);
            return;
        }
        const position middle = between(whole.line.from, whole.line.to, 0.5);
        const point_in_space joint = in_space(middle);
        std::array halves{measure({whole.line.from, middle}, whole.start, joint),
                          measure({middle, whole.line.to}, joint, whole.end)};
        if (halves[1].least() < halves[0].least()) std::swap(halves[0], halves[1]);
        for (const piece& half : halves) {
            if (half.least() < reach) refine(half);
        }
    }

    point_in_space from_;
};

// Rounding must not carry a position off the earth.
position on_earth(position where) {
    return {std::clamp(where.latitude, -90.0, 90.0), std::clamp(where.longitude, -180.0, 180.0)};
}

}  // namespace

outline::outline(std::vector<edge> edges) : edges_(std::move(edges)) {
    if (empty()) return;
    const std::size_t leaves = std::bit_ceil((edges_.size() + edges_in_leaf - 1) / edges_in_leaf);
    boxes_.resize(2 * leaves);
    for (std::size_t i = 0; i < edges_.size(); ++i) boxes_[leaves + i / edges_in_leaf].add(edges_[i].bounds());
    for (std::size_t i = boxes_.size() - 1; i > 1; --i) boxes_[i / 2].add(boxes_[i]);
}

std::vector<path> outline::chains() const {
    std::vector<path> found;
    for (const edge& each : edges_) {
        if (found.empty() || found.back().back() != each.from) found.push_back({each.from});
        if (each.to != each.from) found.back().push_back(each.to);
    }
    return found;
}

std::span<const edge> outline::edges_under(std::size_t leaf) const {
    const std::size_t first = (leaf - boxes_.size() / 2) * edges_in_leaf;
    return edges().subspan(first, std::min(edges_in_leaf, edges_.size() - first));
}

void outline::search(const auto& gap, const double& reach, const auto& visit) const {
    struct branch {
        std::size_t node;
        double gap;
    };
    if (empty()) return;
    if (edges_.size() <= edges_in_leaf) return visit(edges());

    std::array<branch, 64> put_off;  // a stack, one deep for each level
    std::size_t waiting = 0;
    for (branch next{1, gap(boxes_[1])};; next = put_off[--waiting]) {
        while (next.gap <= reach && next.node < boxes_.size() / 2) {
            const std::size_t first = 2 * next.node;
            const double one = gap(boxes_[first]);
            const double other = gap(boxes_[first + 1]);
            const std::size_t nearer = other < one ? 1 : 0;
            put_off[waiting] = {first + 1 - nearer, std::max(one, other)};
            waiting += std::max(one, other) <= reach ? 1U : 0U;
            next = {first + nearer, std::min(one, other)};
        }
        if (next.gap <= reach) visit(edges_under(next.node));
        if (waiting == 0) return;
    }
}

// Visits with the least square metres in each leaf. What lies over the date line is seen from a whole turn away.
void outline::search_flat(flat_view view, const double& reach, const auto& measure, const auto& visit) const {
    const double longitude = view.origin.longitude;
    for (const double seen_from : {longitude, longitude - std::copysign(360, longitude)}) {
        view.origin.longitude = seen_from;
        search([&](const box& bounds) { return view.squared_gap(bounds); }, reach,
               [&](std::span<const edge> leaf) { visit(view.least_over(leaf, measure)); });
        if (squared((180 - std::abs(longitude)) * view.map.east) > reach) [[likely]]
            break;
    }
}

std::optional<int> outline::winding(position where) const {
    const auto off_ray = [&](const box& bounds) {
        return std::max({bounds.west - where.longitude, where.longitude - bounds.east, where.latitude - bounds.north});
    };
    int turns = 0;
    bool on_edge = false;
    const auto count = [&](const edge& line) {
        if (off_ray(line.bounds()) > 0) return;
        // Always from west to east, so that polygons which share an edge agree on its sides.
        const bool runs_west = line.to.longitude < line.from.longitude;
        const position west = runs_west ? line.to : line.from;
        const position east = runs_west ? line.from : line.to;
        const double edge_rise = (east.latitude - west.latitude) * (where.longitude - west.longitude);
        const double own_rise = (where.latitude - west.latitude) * (east.longitude - west.longitude);
        on_edge |= own_rise == edge_rise && where.latitude >= line.bounds().south;
        if (own_rise < edge_rise && where.longitude < east.longitude) turns += runs_west ? 1 : -1;
    };
    search(off_ray, 0.0, [&](std::span<const edge> leaf) { std::ranges::for_each(leaf, count); });
    return on_edge ? std::nullopt : std::optional{turns};
}

double outline::distant(position from) const {
    chord_search found{from};
    search([&](const box& bounds) { return found.gap(bounds); }, found.reach,
           [&](std::span<const edge> leaf) { found.try_each(leaf); });
    return geo::distance(from, on_earth(found.nearest));
}

double outline::distance(position from) const {
    if (empty()) return infinity;
    if (edges_.size() == 1 && edges_[0].from == edges_[0].to) return geo::distance(from, edges_[0].from);

    // While the map's distortion is slight, the rate at which its scales change northwards corrects it to millimetres.
    constexpr double slight = 1e-3;
    const flat_view view{flat_map{from.latitude}, from};
    const double range = squared(slight * tightest_radius * view.map.width);
    const double height = sine(from.latitude);
    const double narrowing = height * degree / view.map.east;
    const double lengthening = 3 * eccentricity_squared / equatorial_radius * height * view.map.width;

    const auto corrected = [&](twin east, twin north) {
        const twin flat = east * east + north * north;
        // Far out of range the correction is nonsense, and must not bring an edge into it.
        return greater(flat + north * (lengthening * north * north - narrowing * east * east), flat * (1 - 2 * slight));
    };

    double least = range;
    double reach = range;
    search_flat(view, reach, corrected, [&](double found) {
        least = std::min(least, found);
        reach = least * (1 + 2 * slight);
    });
    return least < range ? std::sqrt(least) : distant(from);
}

double outline::rough_distance(position from, double limit) const {
    const box whole = bounds();
    if (std::max(whole.south - from.latitude, from.latitude - whole.north) * shortest_degree_north > limit + leeway) {
        return infinity;
    }
    const flat_view view{flat_map{from.latitude}, from};
    if (const double distortion = view.map.distortion(limit); distortion < flat_map::tolerable) {
        const doubt unsure = flat_map::doubt_about(limit, distortion);
        double reach = squared(unsure.to);
        double least = infinity;
        search_flat(
            view, reach, [](twin east, twin north) { return east * east + north * north; },
            [&](double found) {
                least = std::min(least, found);
                reach = least < squared(unsure.from) ? -1 : reach;
            });
        if (least < squared(unsure.from)) return 0;
        if (least > squared(unsure.to)) return infinity;
    }
    return distance(from);
}

}  // namespace vigil::geo::detail
