// A market's hours on each date.
#pragma once

#include <array>
#include <chrono>
#include <cstddef>
#include <string>
#include <vector>
#include <vigil/calendar/market.hpp>

#include "dates.hpp"
#include "holiday_index.hpp"

namespace vigil::calendar::detail {

// The sessions of one trading day, as times since its midnight. Those of the evening before are negative.
class day_hours {
public:
    static constexpr std::size_t most_sessions = 8;

    day_hours() = default;
    day_hours(const std::vector<session>& times_of_day, const std::string& market_name);

    bool empty() const { return size_ == 0; }
    const session* begin() const { return sessions_.data(); }
    const session* end() const { return begin() + size_; }
    std::chrono::nanoseconds open() const { return sessions_[0].opens; }
    std::chrono::nanoseconds close() const { return sessions_[size_ - 1].closes; }

    day_hours cut_to(std::chrono::nanoseconds from, std::chrono::nanoseconds until) const;
    day_hours on(const special_day& day) const;

private:
    std::array<session, most_sessions> sessions_;
    std::size_t size_ = 0;
};

class trading_plan {
public:
    trading_plan(std::string name, const day_set& days, const std::vector<session>& sessions);

    trading_plan with(const holidays& days) const;
    trading_plan changed_on(year_month_day first_day, const std::vector<session>& sessions) const;

    wording name() const;
    const zone_rules& zone() const { return dates_of(days_).zone(); }
    bool opens_the_day_before() const { return opens_the_day_before_; }

    month_mask days_in(year_month month) const { return dates_of(days_).in(month) & ~holidays_.days_off(month); }

    // Empty if it is closed.
    day_hours hours_on(local_days day) const {
        const year_month_day date{day};
        const special_day* special = holidays_.find(date);
        if (!dates_of(days_).has(date)) return {};
        return special != nullptr ? usual_hours_on(day).on(*special) : usual_hours_on(day);
    }

private:
    struct regime {
        local_days first_day;
        day_hours hours;
    };

    const day_hours& usual_hours_on(local_days day) const {
        auto latest = regimes_.rbegin();
        while (latest->first_day > day) ++latest;
        return latest->hours;
    }
    void adopt(local_days first_day, const std::vector<session>& sessions);
    void check_special_hours() const;

    std::string name_;
    day_set days_;
    holiday_index holidays_;
    std::vector<regime> regimes_;
    bool opens_the_day_before_ = false;
};

}  // namespace vigil::calendar::detail
