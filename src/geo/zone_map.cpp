#include <vigil/geo/zone_map.hpp>

#include <algorithm>
#include <cmath>
#include <unordered_map>
#include <utility>
#include <vigil/record/error.hpp>

#include "grid.hpp"
#include "shape.hpp"
#include "sketch.hpp"

namespace vigil::geo {

class zone_map::index {
public:
    static constexpr std::uint32_t shared_name = ~std::uint32_t{0};

    explicit index(const std::vector<zone>& zones) : zones_(zones), grid_(take_in()) {}

    // Calls `visit` with the id of each zone at the position, until that returns true.
    bool any_at(position where, const auto& visit) const {
        if (!(std::abs(where.latitude) < 90 && std::abs(where.longitude) < 180)) [[unlikely]] {
            detail::check(where);
            return std::ranges::any_of(at_rim_,
                                       [&](std::uint32_t id) { return zones_[id].contains(where) && visit(id); });
        }
        const auto fetch = [&](std::uint32_t first_word) {
            __builtin_prefetch(&sketches_[first_word]);
            __builtin_prefetch(
                &sketches_[std::min<std::size_t>(first_word + 12, sketches_.size() - 1)]);  // its next line
        };
        return grid_.any_at(where, fetch, [&](std::uint32_t first_word) {
            const detail::sketch drawn{&sketches_[first_word]};
            const detail::verdict sketched = drawn.test(where);
            if (sketched == detail::verdict::unsure) [[unlikely]]
                return zones_[drawn.id()].contains(where) && visit(drawn.id());
            return sketched == detail::verdict::inside && visit(drawn.id());
        });
    }

    const std::unordered_map<std::string_view, std::uint32_t>& ids_by_name() const { return ids_by_name_; }

private:
    std::vector<detail::grid::item> take_in() {
        constexpr std::size_t most_zones = 10'000'000;
        static_assert(most_zones <= detail::sketch::most_ids);
        if (zones_.size() > most_zones) {
            throw invalid_place{fmt::format("a map holds up to {} zones, and was given {}", most_zones, zones_.size())};
        }
        std::vector<detail::grid::item> items;
        items.reserve(zones_.size());
        ids_by_name_.reserve(zones_.size());
        for (std::uint32_t id = 0; id < zones_.size(); ++id) {
            const detail::shape& parts = detail::shape_of(zones_[id]);
            const auto first_word = static_cast<std::uint32_t>(sketches_.size());
            sketches_.insert(sketches_.end(), parts.sketch_words.begin(), parts.sketch_words.end());
            detail::sketch::set_id(&sketches_[first_word], id);
            for (const detail::box& bounds : parts.cover()) items.push_back({bounds, first_word});
            if (parts.bounds.east == 180) at_rim_.push_back(id);
            if (const auto [entry, is_new] = ids_by_name_.emplace(parts.name, id); !is_new) entry->second = shared_name;
        }
        return items;
    }

    const std::vector<zone>& zones_;
    std::vector<std::uint32_t> sketches_;
    std::vector<std::uint32_t> at_rim_;  // those on the date line or a pole, where a place has several longitudes
    std::unordered_map<std::string_view, std::uint32_t> ids_by_name_;
    detail::grid grid_;
};

zone_map::zone_map(std::vector<zone> zones)
    : zones_(std::make_shared<const std::vector<zone>>(std::move(zones))),
      index_(std::make_shared<const index>(*zones_)) {}

const zone& zone_map::operator[](std::size_t id) const {
    if (id >= size()) throw invalid_place{fmt::format("no zone has the id {}: the map has {} zones", id, size())};
    return zones()[id];
}

const zone* zone_map::find(std::string_view name) const {
    const auto found = index_->ids_by_name().find(name);
    if (found == index_->ids_by_name().end()) return nullptr;
    if (found->second == index::shared_name) {
        throw invalid_place{fmt::format("several zones are named {}: use an id", record::excerpt(name))};
    }
    return &zones()[found->second];
}

std::uint32_t zone_map::id_of(std::string_view name) const {
    const zone* const found = find(name);
    if (found == nullptr) throw invalid_place{fmt::format("no zone is named {}", record::excerpt(name))};
    return static_cast<std::uint32_t>(found - zones().data());
}

bool zone_map::contains(position where) const {
    return index_->any_at(where, [](std::uint32_t) { return true; });
}

void zone_map::ids_at(position where, std::vector<std::uint32_t>& ids) const {
    ids.clear();
    index_->any_at(where, [&](std::uint32_t id) {
        ids.push_back(id);
        return false;
    });
    if (ids.size() > 1) std::ranges::sort(ids);
}

std::vector<std::uint32_t> zone_map::ids_at(position where) const {
    std::vector<std::uint32_t> ids;
    ids_at(where, ids);
    return ids;
}

}  // namespace vigil::geo
