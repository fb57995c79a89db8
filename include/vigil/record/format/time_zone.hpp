// Where the clock hung that a recording's times were read from.
#pragma once

#include <vigil/core/time.hpp>

#include <chrono>
#include <concepts>
#include <optional>
#include <string>
#include <string_view>

namespace vigil::calendar::detail {
class zone_rules;
}

namespace vigil::record {

// UTC, an offset such as -4h, or a name in the system's database such as "America/New_York".
class time_zone {
public:
    time_zone() = default;

    template <std::convertible_to<std::chrono::minutes> Offset>
    time_zone(Offset utc_offset) : offset_{utc_offset} {}

    // Throws std::invalid_argument if there is no such zone.
    template <std::convertible_to<std::string_view> Name>
    time_zone(const Name& name) : rules_{locate(name)} {}

    // The instant at which the zone's clocks showed `wall`. Nothing if they skipped it, or showed it twice.
    [[nodiscard]] std::optional<timestamp> to_utc(timestamp wall) const {
        return rules_ == nullptr ? wall - offset_ : look_up(wall);
    }

    // Completes "expected ..." for a time that to_utc() refused.
    [[nodiscard]] std::string expected() const;

private:
    static const calendar::detail::zone_rules* locate(std::string_view name);
    [[nodiscard]] std::optional<timestamp> look_up(timestamp wall) const;

    std::chrono::minutes offset_{};
    const calendar::detail::zone_rules* rules_ = nullptr;
};

}  // namespace vigil::record
