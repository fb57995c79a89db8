// A zone in a few words: its positions rounded to 16 bits. It settles all but the positions next to its boundary.
//
// Among many zones, the time goes on fetching each from memory. A sketch is a tenth of the size of its zone, in one
// piece, and is tested four edges at a time with no branch.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <vector>
#include <vigil/geo/position.hpp>

namespace vigil::geo::detail {

struct shape;

enum class verdict : std::uint8_t { outside, inside, unsure };

// The words are a heading, a band if it is round, and the points.
class sketch {
public:
    static constexpr std::size_t most_ids = std::size_t{1} << 24U;

    static std::vector<std::uint32_t> draw(const shape& original);
    static void set_id(std::uint32_t* words, std::uint32_t id);

    explicit sketch(const std::uint32_t* words) : heading_(load<heading>(words)), rest_(words + words_in<heading>) {}

    std::uint32_t id() const { return heading_.id; }

    verdict test(position where) const {
        const auto x = static_cast<float>((where.longitude - heading_.longitude) * widened(heading_.x_scale));
        const auto y = static_cast<float>((where.latitude - heading_.latitude) * widened(heading_.y_scale));
        if (heading_.form == polygon_form) return test_polygon(x, y);
        return heading_.form == round_form ? test_round(x, y) : verdict::unsure;
    }

private:
    static constexpr std::size_t lanes = 4;
    static constexpr std::size_t most_blocks = 32;
    static constexpr std::uint32_t no_form = 0;
    static constexpr std::uint32_t polygon_form = 1;
    static constexpr std::uint32_t round_form = 2;

    using floats = float __attribute__((vector_size(lanes * sizeof(float))));
    using integers = std::int32_t __attribute__((vector_size(lanes * sizeof(std::int32_t))));

    struct heading {
        float latitude;  // of the origin
        float longitude;
        std::uint16_t x_scale;  // units in a degree: the upper half of a float
        std::uint16_t y_scale;
        std::uint32_t id : 24;
        std::uint32_t form : 2;
        std::uint32_t blocks : 6;  // of four edges
    };

    struct band {
        float x_metres;  // in a unit
        float y_metres;
        float squared_inner;
        float squared_outer;
    };

    // Four edges, seen from the position.
    struct block {
        floats x, y;    // the start
        floats dx, dy;  // from there to the end
        floats end_x;
    };

    template <class T>
    static constexpr std::size_t words_in = sizeof(T) / sizeof(std::uint32_t);

    template <class T>
    static T load(const std::uint32_t* words) {
        T loaded;
        std::memcpy(&loaded, words, sizeof(T));
        return loaded;
    }

    static float widened(std::uint16_t half) { return std::bit_cast<float>(std::uint32_t{half} << 16U); }
    static floats xs(integers points) { return __builtin_convertvector((points << 16) >> 16, floats); }
    static floats ys(integers points) { return __builtin_convertvector(points >> 16, floats); }
    static floats magnitude(floats values) {
        return std::bit_cast<floats>(std::bit_cast<integers>(values) & 0x7fffffff);
    }
    static bool any(integers truths) {
        const auto halves = std::bit_cast<std::array<std::uint64_t, 2>>(truths);
        return (halves[0] | halves[1]) != 0;
    }

    static block block_at(const std::uint32_t* points, float x, float y) {
        const auto from = load<integers>(points);
        const auto to = load<integers>(points + 1);
        return {xs(from) - x, ys(from) - y, xs(to) - xs(from), ys(to) - ys(from), xs(to) - x};
    }

    // Rounding moved each edge by at most half a unit, so it passed over no position a whole unit from its line.
    verdict test_polygon(float x, float y) const {
        integers turns{};
        integers close{};
        for (std::size_t i = 0; i < heading_.blocks; ++i) {
            const block edges = block_at(rest_ + i * lanes, x, y);
            const floats side = edges.dx * edges.y - edges.dy * edges.x;
            const integers starts_east = edges.x > 0;
            const integers ends_east = edges.end_x > 0;
            turns += (starts_east - ends_east) & ((side > 0) ^ starts_east);
            close |= magnitude(side) < magnitude(edges.dx) + magnitude(edges.dy);
        }
        // One sum tells both, since no winding reaches this weight.
        constexpr int weight = 1024;
        integers sum = turns + (close & (2 * weight));
        sum += __builtin_shufflevector(sum, sum, 2, 3, 0, 1);
        sum += __builtin_shufflevector(sum, sum, 1, 0, 3, 2);
        return sum[0] >= weight ? verdict::unsure : sum[0] != 0 ? verdict::inside : verdict::outside;
    }

    verdict test_round(float x, float y) const {
        const auto limits = load<band>(rest_);
        const std::uint32_t* const points = rest_ + words_in<band>;
        const integers first{load<std::int32_t>(points)};
        const float east = (xs(first)[0] - x) * limits.x_metres;
        const float north = (ys(first)[0] - y) * limits.y_metres;
        floats least = floats{} + (east * east + north * north);
        for (std::size_t i = 0; i < heading_.blocks; ++i) {
            const block edges = block_at(points + i * lanes, x, y);
            const floats from_x = edges.x * limits.x_metres;
            const floats from_y = edges.y * limits.y_metres;
            const floats dx = edges.dx * limits.x_metres;
            const floats dy = edges.dy * limits.y_metres;
            floats share = -(from_x * dx + from_y * dy) / (dx * dx + dy * dy + 1e-30F);
            share = share > 0 ? share : 0;
            share = share < 1 ? share : 1;
            const floats miss_x = from_x + share * dx;
            const floats miss_y = from_y + share * dy;
            const floats squared_metres = miss_x * miss_x + miss_y * miss_y;
            least = squared_metres < least ? squared_metres : least;
        }
        const bool within = any(least < limits.squared_inner);
        if (within != any(least <= limits.squared_outer)) return verdict::unsure;
        return within ? verdict::inside : verdict::outside;
    }

    heading heading_;
    const std::uint32_t* rest_;
};

}  // namespace vigil::geo::detail
