#include "sketch.hpp"

#include <algorithm>
#include <cmath>

#include "shape.hpp"
#include "wgs84.hpp"

namespace vigil::geo::detail {
namespace {

// Rings become one by a trip from the first to each of the others and back, whose two halves cancel.
path in_one_stroke(const std::vector<path>& rings) {
    path stroke;
    for (const path& ring : rings) {
        stroke.insert(stroke.end(), ring.begin(), ring.end());
        if (stroke.back() != stroke.front()) stroke.push_back(stroke.front());
    }
    return stroke;
}

// Cutting the float short rounds it down, so the points still fit.
std::uint16_t scale_for(double origin, double low, double high) {
    const double extent = std::max({high - origin, origin - low, 1e-9});
    return static_cast<std::uint16_t>(std::bit_cast<std::uint32_t>(static_cast<float>(32'000 / extent)) >> 16U);
}

template <class T>
void append(std::vector<std::uint32_t>& words, const T& part) {
    for (const std::uint32_t word : std::bit_cast<std::array<std::uint32_t, sizeof(T) / 4>>(part))
        words.push_back(word);
}

}  // namespace

std::vector<std::uint32_t> sketch::draw(const shape& original) {
    const auto blank = [] { return std::vector<std::uint32_t>(words_in<heading>); };
    const box& bounds = original.bounds;
    const bool round = original.area.empty();
    const outline& edges = round ? original.routes : original.area;
    if (round == original.routes.empty() || bounds.east - bounds.west >= 180) return blank();
    if (edges.edges().size() > most_blocks * lanes) return blank();

    const std::vector<path> chains = edges.chains();
    path points = round ? chains.front() : in_one_stroke(chains);
    const std::size_t blocks = (points.size() + lanes - 2) / lanes;
    if (blocks > most_blocks || (round && chains.size() > 1)) return blank();
    points.resize(blocks * lanes + 1, position{points.back()});

    heading head{};
    head.latitude = static_cast<float>((bounds.south + bounds.north) / 2);
    head.longitude = static_cast<float>((bounds.west + bounds.east) / 2);
    head.x_scale = scale_for(head.longitude, bounds.west, bounds.east);
    head.y_scale = scale_for(head.latitude, bounds.south, bounds.north);
    head.form = round ? round_form : polygon_form;
    head.blocks = blocks & 63U;
    std::vector<std::uint32_t> words;
    words.reserve(words_in<heading> + words_in<band> + points.size());
    append(words, head);

    if (round) {
        const flat_map map{head.latitude};
        const double farthest = std::max(bounds.north - head.latitude, head.latitude - bounds.south);
        const double distortion = map.distortion(farthest * shortest_degree_north);
        if (distortion >= flat_map::tolerable) return blank();
        const double x_metres = map.east / widened(head.x_scale);
        const double y_metres = map.north / widened(head.y_scale);
        const double rounding = std::max(x_metres, y_metres);
        const doubt unsure = flat_map::doubt_about(original.radius, distortion);
        append(words, band{static_cast<float>(x_metres), static_cast<float>(y_metres),
                           static_cast<float>(squared(std::max(0.0, unsure.from - rounding))),
                           static_cast<float>(squared(unsure.to + rounding))});
    }
    for (const position point : points) {
        const auto x =
            static_cast<std::uint16_t>(std::lround((point.longitude - head.longitude) * widened(head.x_scale)));
        const auto y =
            static_cast<std::uint16_t>(std::lround((point.latitude - head.latitude) * widened(head.y_scale)));
        words.push_back(std::uint32_t{y} << 16U | x);
    }
    return words;
}

void sketch::set_id(std::uint32_t* words, std::uint32_t id) {
    auto head = load<heading>(words);
    head.id = id % most_ids;
    std::memcpy(words, &head, sizeof head);
}

}  // namespace vigil::geo::detail
