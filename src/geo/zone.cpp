#include <vigil/geo/zone.hpp>

#include <algorithm>
#include <utility>
#include <vigil/record/error.hpp>

#include "shape.hpp"
#include "sketch.hpp"
#include "wgs84.hpp"
#include "zone_builder.hpp"

namespace vigil::geo {
namespace {

zone make_zone(const std::string& name, double radius, const auto& add_parts) {
    return detail::found_in([&] { return "zone " + record::excerpt(name); },
                            [&] {
                                detail::zone_builder builder;
                                add_parts(builder);
                                return std::move(builder).build(name, radius);
                            });
}

}  // namespace

zone::zone(std::shared_ptr<const detail::shape> made)
    : shape_(std::move(made)), sketch_(shape_->sketch_words.data()), bounds_(shape_->bounds) {}

const std::string& zone::name() const { return shape_->name; }
std::vector<path> zone::rings() const { return shape_->area.chains(); }
std::vector<path> zone::routes() const { return shape_->routes.chains(); }
double zone::radius() const { return shape_->radius; }

bool zone::holds(position where) const {
    const detail::verdict sketched = detail::sketch{sketch_}.test(where);
    if (sketched == detail::verdict::unsure) [[unlikely]]
        return shape_->contains(where);
    return sketched == detail::verdict::inside;
}

const detail::shape& detail::shape_of(const zone& place) { return *place.shape_; }

zone circle(const std::string& name, position centre, double radius) {
    return make_zone(name, radius, [&](detail::zone_builder& builder) {
        detail::check(centre);
        builder.add_route({centre}, detail::way::over_date_line);
    });
}

zone polygon(const std::string& name, const path& boundary, const std::vector<path>& holes) {
    std::vector<path> rings{boundary};
    rings.insert(rings.end(), holes.begin(), holes.end());
    return make_zone(name, 0,
                     [&](detail::zone_builder& builder) { builder.add_polygon(rings, detail::way::over_date_line); });
}

zone corridor(const std::string& name, const path& waypoints, double radius) {
    return make_zone(name, radius, [&](detail::zone_builder& builder) {
        detail::check_each(waypoints);
        builder.add_route(shortest_path(waypoints), detail::way::over_date_line);
    });
}

double distance(position from, const zone& to) {
    detail::check(from);
    const detail::shape& parts = detail::shape_of(to);
    const double to_area = parts.area.empty() ? detail::infinity : to.contains(from) ? 0 : parts.area.distance(from);
    return std::min(to_area, detail::positive_part(parts.routes.distance(from) - parts.radius));
}

double detail::rough_distance(position from, const zone& to, double limit) {
    if (to.contains(from)) return 0;
    if (limit <= 0) return std::numeric_limits<double>::max();
    const shape& parts = shape_of(to);
    return std::min(parts.area.rough_distance(from, limit),
                    std::max(0.0, parts.routes.rough_distance(from, limit + parts.radius) - parts.radius));
}

}  // namespace vigil::geo
