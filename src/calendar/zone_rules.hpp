// Every change of a zone's clocks up to the horizon, and the conversions between its wall time and instants.
#pragma once

#include <algorithm>
#include <array>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>
#include <vigil/calendar/zone.hpp>

#include "horizon.hpp"

namespace vigil::calendar::detail {

struct clock_change {
    timestamp from;
    std::chrono::seconds offset;
    std::string abbreviation;
};

// Daylight saving is settled here, once. progress() and instant() never go back, and instant(w) <= t exactly when
// w <= progress(t). So periods and schedules are worked out in wall time, where every day has 24 hours, and mapped.
class zone_rules {
public:
    // A time in which the offset does not change.
    struct era {
        timestamp from;
        timestamp until;
        std::chrono::nanoseconds offset;
        wall_time already_shown;  // the clocks have been at least this far before it begins

        wall_time local(timestamp time) const { return wall_time{time.time_since_epoch() + offset}; }
        timestamp instant(wall_time shown) const { return timestamp{shown.time_since_epoch() - offset}; }
    };

    // The changes are in order, and the first is taken to reach back for ever.
    zone_rules(std::string name, std::vector<clock_change> changes)
        : name_{std::move(name)}, changes_{std::move(changes)} {
        eras_.push_back({dawn, never, changes_.front().offset, wall_time::min()});
        for (std::size_t i = 1; i < changes_.size(); ++i) {
            era& before = eras_.back();
            before.until = changes_[i].from;
            const wall_time shown = std::max(before.already_shown, before.local(before.until));
            eras_.push_back({before.until, never, changes_[i].offset, shown});
        }
        for (std::size_t i = eras_.size(); i-- > 0;) {
            const std::size_t last_bucket = bucket_of(eras_[i].until - 1ns);
            for (std::size_t b = bucket_of(eras_[i].from); b <= last_bucket; ++b) first_era_[b] = i;
        }
    }

    const std::string& name() const { return name_; }
    const std::string& abbreviation(const era& of) const {
        return changes_[static_cast<std::size_t>(&of - eras_.data())].abbreviation;
    }

    const era& era_at(timestamp time) const {
        const era* found = &eras_[first_era_[bucket_of(time)]];
        while (found->until <= time && found->until != never) ++found;
        return *found;
    }

    // The furthest that the clocks have got. It stands still while they repeat an hour.
    wall_time progress(timestamp time) const {
        const era& now = era_at(time);
        const wall_time shown = now.local(time);
        return shown < now.already_shown ? now.already_shown - 1ns : shown;
    }

    // When the clocks first showed this time, or jumped over it.
    timestamp instant(wall_time shown) const {
        const era& first = first_to_reach(shown);
        return std::max(first.from, first.instant(shown));
    }

    // Nothing if the clocks skipped this time, or showed it twice.
    std::optional<timestamp> only_instant(wall_time shown) const {
        const era* first = &first_to_reach(shown);
        const bool skipped = first->instant(shown) < first->from;
        const bool repeated = first->until != never && first[1].instant(shown) >= first->until;
        return skipped || repeated ? std::nullopt : std::optional{first->instant(shown)};
    }

private:
    // A bucket is about seven months, so it holds a change or two.
    static constexpr int bucket_bits = 10;
    static std::size_t bucket_of(timestamp time) { return (to_word(time) - to_word(dawn)) >> (64 - bucket_bits); }

    const era& first_to_reach(wall_time shown) const {
        constexpr auto greatest_offset = 26h;
        const era* found = &era_at(timestamp{shown.time_since_epoch() - greatest_offset});
        while (found->until != never && found[1].already_shown <= shown) ++found;
        return *found;
    }

    std::string name_;
    std::vector<clock_change> changes_;
    std::vector<era> eras_;
    std::array<std::size_t, std::size_t{1} << bucket_bits> first_era_{};
};

}  // namespace vigil::calendar::detail
