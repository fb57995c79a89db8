#include "trading_plan.hpp"

#include <algorithm>
#include <utility>

#include "wording.hpp"

namespace vigil::calendar::detail {

// Works back from the close, and steps into the day before where the times go up.
day_hours::day_hours(const std::vector<session>& times_of_day, const std::string& market_name)
    : size_{times_of_day.size()} {
    if (size_ == 0 || size_ > most_sessions) refuse(market_name + " needs from 1 to 8 sessions a day");
    std::chrono::nanoseconds limit = 24h;
    for (std::size_t i = size_; i-- > 0;) {
        auto [opens, closes] = times_of_day[i];
        require_time_of_day(opens, "a session");
        require_time_of_day(closes, "a session");
        if (closes == 0h) closes = 24h;
        while (closes > limit) closes -= 24h;
        while (opens >= closes) opens -= 24h;
        sessions_[i] = {opens, closes};
        limit = opens;
    }
    if (close() - open() > 24h) refuse("the sessions of " + market_name + " overlap, or take more than 24 hours");
}

day_hours day_hours::cut_to(std::chrono::nanoseconds from, std::chrono::nanoseconds until) const {
    day_hours kept;
    for (const auto& [opens, closes] : *this) {
        const session part{std::max(opens, from), std::min(closes, until)};
        if (part.opens < part.closes) kept.sessions_[kept.size_++] = part;
    }
    return kept;
}

day_hours day_hours::on(const special_day& day) const {
    if (day.is_day_off()) return {};
    std::chrono::nanoseconds from = day.opens.value_or(open());
    const std::chrono::nanoseconds until = day.closes.value_or(close());
    if (open() < 0h && from >= close()) from -= 24h;

    day_hours widened = *this;
    widened.sessions_[0].opens = std::min(open(), from);
    widened.sessions_[size_ - 1].closes = std::max(close(), until);
    return widened.cut_to(from, until);
}

trading_plan::trading_plan(std::string name, const day_set& days, const std::vector<session>& sessions)
    : name_{std::move(name)}, days_{days}, holidays_{{}, name_} {
    adopt(local_days::min(), sessions);
}

trading_plan trading_plan::with(const holidays& days) const {
    trading_plan changed = *this;
    changed.holidays_ = {holidays_.list().with(days), name_};
    changed.check_special_hours();
    return changed;
}

trading_plan trading_plan::changed_on(year_month_day first_day, const std::vector<session>& sessions) const {
    require_date(first_day);
    trading_plan changed = *this;
    changed.adopt(local_days{first_day}, sessions);
    changed.check_special_hours();
    return changed;
}

wording trading_plan::name() const {
    wording all = wording_of(days_) + list_wording(holidays_.list());
    all = with_detail(all, static_cast<std::int64_t>(std::hash<std::string>{}(all.text)));
    for (const auto& [first_day, hours] : regimes_) {
        all = with_detail(all, first_day.time_since_epoch().count());
        for (const auto& [opens, closes] : hours) all = with_detail(with_detail(all, opens.count()), closes.count());
    }
    all.text = name_;
    return all;
}

void trading_plan::adopt(local_days first_day, const std::vector<session>& sessions) {
    const day_hours hours{sessions, name_};
    regimes_.insert(std::ranges::upper_bound(regimes_, first_day, {}, &regime::first_day), {first_day, hours});
    opens_the_day_before_ = opens_the_day_before_ || hours.open() < 0h;
}

// This catches 1:00 written for 13:00.
void trading_plan::check_special_hours() const {
    for (const special_day& day : holidays_.list().days()) {
        if (!day.is_day_off() && usual_hours_on(local_days{day.date}).on(day).empty()) {
            refuse("the hours given for " + date_text(day.date) + " leave " + name_ + " no time to trade");
        }
    }
}

}  // namespace vigil::calendar::detail
