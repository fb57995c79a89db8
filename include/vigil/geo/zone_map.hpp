// Many zones, indexed so that finding those at a position costs about the same however many there are.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <string_view>
#include <vector>
#include <vigil/geo/zone.hpp>

namespace vigil::geo {

// A zone's id is its place in the map, counted from 0. Like a zone, a map never changes and is cheap to copy.
class zone_map {
public:
    zone_map(std::vector<zone> zones = {});
    zone_map(std::initializer_list<zone> zones) : zone_map(std::vector<zone>{zones}) {}

    [[nodiscard]] std::size_t size() const { return zones().size(); }
    [[nodiscard]] auto begin() const { return zones().begin(); }
    [[nodiscard]] auto end() const { return zones().end(); }

    // These throw invalid_place unless exactly one zone fits.
    [[nodiscard]] const zone& operator[](std::size_t id) const;
    [[nodiscard]] const zone& operator[](std::string_view name) const { return (*this)[id_of(name)]; }
    [[nodiscard]] std::uint32_t id_of(std::string_view name) const;

    // Null if no zone has the name.
    [[nodiscard]] const zone* find(std::string_view name) const;

    // In a condition, the zone whose id or name an expression gives, as in routes[fix[courier]].
    template <class Expression>
        requires requires { typename Expression::leaves; }
    [[nodiscard]] auto operator[](const Expression& id_or_name) const {
        return look_up_zone(*this, id_or_name);
    }

    // Whether any zone contains the position.
    [[nodiscard]] bool contains(position where) const;

    // The ids of the zones that contain the position, in order. The second form reuses a vector's memory.
    [[nodiscard]] std::vector<std::uint32_t> ids_at(position where) const;
    void ids_at(position where, std::vector<std::uint32_t>& ids) const;

    // Whether one is a copy of the other.
    bool operator==(const zone_map&) const = default;

private:
    class index;

    const std::vector<zone>& zones() const { return *zones_; }

    std::shared_ptr<const std::vector<zone>> zones_;
    std::shared_ptr<const index> index_;
};

}  // namespace vigil::geo
