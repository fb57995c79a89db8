// Tracks, zones and alerts as SVG: the whole area, beside close views of the zones with the most alerts.
#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <numbers>
#include <string>
#include <string_view>
#include <vector>
#include <vigil/geo.hpp>

namespace chart {

using vigil::geo::path;
using vigil::geo::position;
using vigil::geo::zone;

enum class Kind { still, away, often };

struct Mark {
    Kind kind;
    position where;
    std::string text;
};

// XML has no way to write most control characters.
inline std::string escaped(std::string_view text) {
    std::string safe;
    for (const char letter : text) {
        const bool is_markup = std::string_view{"<>&\"'"}.find(letter) != std::string_view::npos;
        safe +=
            is_markup ? fmt::format("&#{};", int{letter}) : std::string(1, letter >= 0 && letter < ' ' ? ' ' : letter);
    }
    return safe;
}

class Map {
public:
    Map(const std::map<std::string, path>& tracks, const vigil::geo::zone_map& zones, const std::vector<Mark>& marks)
        : tracks_(tracks), zones_(zones), marks_(marks), origin_(tracks.begin()->second.front()) {}

    std::string svg(std::string_view title) const {
        Extent whole;
        for (const auto& [ship, track] : tracks_) cover(whole, track, 0);
        std::string panels = panel({24, 96, 456, 1000}, whole, nullptr);

        const std::vector<const zone*> closer = busiest();
        const double step = 1016.0 / static_cast<double>(std::max<std::size_t>(1, closer.size()));
        for (double top = 96; const zone* const place : closer) {
            panels += panel({496, top, 560, step - 16}, extent_of(*place), place);
            top += step;
        }
        return fmt::format(
            R"(<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 1080 1120" width="1080" height="1120">
<style>{}</style>
<rect width="1080" height="1120" fill="#fff"/>
<text class="title" x="24" y="44">{}</text>
{}<defs><g id="scene">
{}</g></defs>
{}</svg>
)",
            style, escaped(title), legend(), scene(), panels);
    }

private:
    static constexpr std::string_view style = R"(
text { font: 13px sans-serif; fill: #26323c; paint-order: stroke; stroke: #fff; stroke-width: 3px; stroke-linejoin: round }
.title { font-size: 22px; font-weight: bold }
.name { font-size: 15px; font-weight: bold }
.sea { fill: #f3f7fa; stroke: #c5d0d8 }
.area { fill: #2a9d8f; fill-opacity: .16; fill-rule: evenodd; stroke: #21867a; vector-effect: non-scaling-stroke }
.reach { fill: none; stroke: #2a9d8f; stroke-opacity: .25; stroke-linecap: round; stroke-linejoin: round }
.track { fill: none; stroke: #27496d; stroke-opacity: .22; stroke-width: .7; vector-effect: non-scaling-stroke }
.scale { fill: none; stroke: #26323c }
.still { fill: #f29e1f } .away { fill: #7b3fb3 } .often { fill: #d62839 }
.still, .away, .often { stroke: #fff; stroke-width: .8 }
)";

    // Kilometres east and south of the origin.
    struct Point {
        double x;
        double y;
    };

    struct Extent {
        Point low{1e9, 1e9};
        Point high{-1e9, -1e9};
    };

    struct Frame {
        double left, top, width, height;
    };

    Point project(position where) const {
        constexpr double per_degree = 111.2;
        const double east = std::remainder(where.longitude - origin_.longitude, 360);
        return {east * per_degree * std::cos(origin_.latitude * std::numbers::pi / 180),
                (origin_.latitude - where.latitude) * per_degree};
    }

    void cover(Extent& extent, const path& positions, double reach) const {
        for (const position each : positions) {
            const auto [x, y] = project(each);
            extent = {{std::min(extent.low.x, x - reach), std::min(extent.low.y, y - reach)},
                      {std::max(extent.high.x, x + reach), std::max(extent.high.y, y + reach)}};
        }
    }

    Extent extent_of(const zone& place) const {
        Extent extent;
        for (const path& ring : place.rings()) cover(extent, ring, 0);
        for (const path& route : place.routes()) cover(extent, route, place.radius() / 1000);
        return extent;
    }

    // Up to three, in the map's order.
    std::vector<const zone*> busiest() const {
        std::map<const zone*, int> counts;
        for (const Mark& mark : marks_) {
            for (const std::uint32_t id : zones_.ids_at(mark.where)) ++counts[&zones_[id]];
        }
        const auto count_of = [](const auto& entry) { return entry.second; };
        while (counts.size() > 3) counts.erase(std::ranges::min_element(counts, {}, count_of));
        std::vector<const zone*> chosen;
        chosen.reserve(counts.size());
        for (const auto& [place, count] : counts) chosen.push_back(place);
        return chosen;
    }

    // A step of more than `longest` kilometres is a gap in the record, and is not drawn.
    std::string steps(const std::vector<path>& lines, double longest = 1e9) const {
        std::string data;
        for (const path& line : lines) {
            Point last = project(line.front());
            data += fmt::format("M{:.3f} {:.3f}", last.x, last.y);
            for (const position each : line) {
                const Point next = project(each);
                const bool is_gap = std::hypot(next.x - last.x, next.y - last.y) > longest;
                data += fmt::format("{}{:.3f} {:.3f}", is_gap ? 'M' : 'L', next.x, next.y);
                last = next;
            }
        }
        return data;
    }

    std::string scene() const {
        std::string drawn;
        for (const zone& place : zones_) {
            drawn += fmt::format(
                "<g><title>{}</title><path class=\"area\" d=\"{}\"/>"
                "<path class=\"reach\" stroke-width=\"{}\" d=\"{}\"/></g>\n",
                escaped(place.name()), steps(place.rings()), place.radius() / 500, steps(place.routes()));
        }
        for (const auto& [ship, track] : tracks_) {
            drawn += fmt::format("<path class=\"track\" d=\"{}\"><title>ship {}</title></path>\n", steps({track}, 12),
                                 escaped(ship));
        }
        return drawn;
    }

    // The kinds differ in shape as well as in colour.
    static std::string symbol(Kind kind, Point at, double size, std::string_view text) {
        constexpr std::array classes{"still", "away", "often"};
        constexpr std::array shapes{"M-1 0a1 1 0 0 0 2 0a1 1 0 0 0-2 0", "M0-1.4L1.3 1H-1.3Z", "M-1-1H1V1H-1Z"};
        const auto index = static_cast<std::size_t>(kind);
        return fmt::format(
            "<path class=\"{}\" vector-effect=\"non-scaling-stroke\" transform=\"translate({:.1f} {:.1f}) "
            "scale({})\" d=\"{}\"><title>{}</title></path>\n",
            classes[index], at.x, at.y, size, shapes[index], escaped(text));
    }

    static std::string label(Point at, std::string_view text, std::string_view attributes = "") {
        return fmt::format("<text x=\"{:.1f}\" y=\"{:.1f}\" {}>{}</text>\n", at.x, at.y, attributes, escaped(text));
    }

    std::string legend() const {
        std::string drawn;
        double x = 30;
        for (const auto& [kind, text] :
             {std::pair{Kind::still, "sat still in an anchorage"}, std::pair{Kind::away, "stayed outside the harbour"},
              std::pair{Kind::often, "visited a zone too often"}}) {
            const auto count = std::ranges::count(marks_, kind, &Mark::kind);
            drawn += symbol(kind, {x, 70}, 5, text) + label({x + 12, 75}, fmt::format("{} ({})", text, count));
            x += 240;
        }
        drawn += R"(<path class="track" style="stroke-opacity: 1" d="M750 70h24"/>)" + label({782, 75}, "track");
        return drawn + R"(<rect class="area" x="860" y="63" width="24" height="14"/>)" + label({892, 75}, "zone");
    }

    // `subject` is the zone of a close view, or null.
    std::string panel(Frame frame, Extent shown, const zone* subject) const {
        const double scale = 0.9 * std::min(frame.width / std::max(0.1, shown.high.x - shown.low.x),
                                            frame.height / std::max(0.1, shown.high.y - shown.low.y));
        const auto pixel = [&](Point at) {
            return Point{frame.width / 2 + (at.x - (shown.low.x + shown.high.x) / 2) * scale,
                         frame.height / 2 + (at.y - (shown.low.y + shown.high.y) / 2) * scale};
        };
        std::string drawn =
            fmt::format(R"svg(<svg x="{}" y="{}" width="{}" height="{}">
<rect class="sea" width="100%" height="100%"/><use href="#scene" transform="translate({} {}) scale({})"/>
)svg",
                        frame.left, frame.top, frame.width, frame.height, pixel({}).x, pixel({}).y, scale);
        for (const Mark& mark : marks_) {
            drawn += symbol(mark.kind, pixel(project(mark.where)), subject != nullptr ? 4.5 : 3, mark.text);
        }
        if (subject != nullptr) drawn += label({12, 24}, subject->name(), R"(class="name")");
        for (const zone& place : subject == nullptr ? zones_ : vigil::geo::zone_map{}) {
            const auto [low, high] = extent_of(place);
            const Point west = pixel({low.x, (low.y + high.y) / 2});
            drawn += label({west.x - 6, west.y + 4}, place.name(), R"(text-anchor="end")");
        }

        const double room = 120 / scale;
        const double decade = std::pow(10, std::floor(std::log10(room)));
        const double bar = decade * (room >= 5 * decade ? 5 : room >= 2 * decade ? 2 : 1);
        drawn += fmt::format(R"(<path class="scale" d="M12 {}v5h{:.1f}v-5"/>)", frame.height - 19, bar * scale);
        return drawn + label({18 + bar * scale, frame.height - 12}, fmt::format("{:g} km", bar)) + "</svg>\n";
    }

    const std::map<std::string, path>& tracks_;
    const vigil::geo::zone_map& zones_;
    const std::vector<Mark>& marks_;
    position origin_;
};

}  // namespace chart
