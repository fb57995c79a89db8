#include <utility>
#include <vigil/calendar/zone.hpp>

#include "dates.hpp"
#include "holiday_index.hpp"
#include "wording.hpp"
#include "zone_database.hpp"

namespace vigil::calendar {
namespace {

using namespace detail;

void require_within_horizon(timestamp time) {
    if (time < horizon_start || time >= horizon_end) {
        require_known(year_month_day{std::chrono::floor<std::chrono::days>(time)}.year());
    }
}

void require_possible(const day_choice& choice) {
    if (choice.year) require_known(*choice.year);
    const bool well_formed = (!choice.month || choice.month->ok()) && (!choice.weekday || choice.weekday->ok());
    const auto chosen = [&](year_month month) {
        return chosen_in(choice.year.value_or(month.year()) / month.month(), choice);
    };
    if (!well_formed || choice.nth == 0 || !ever_occurs(chosen))
        refuse("there is no such day as " + choice_text(choice));
}

}  // namespace

zone::zone(std::string_view name) : rules_{&find_zone(name)} {}

const std::string& zone::name() const { return rules_->name(); }

wall_time zone::local(timestamp time) const {
    require_within_horizon(time);
    return rules_->era_at(time).local(time);
}

year_month_day zone::date_of(timestamp time) const { return year_month_day{day_of(local(time))}; }

std::tm zone::to_tm(timestamp time) const {
    const std::time_t seconds = std::chrono::floor<std::chrono::seconds>(local(time)).time_since_epoch().count();
    std::tm fields{};
    gmtime_r(&seconds, &fields);
    const zone_rules::era& era = rules_->era_at(time);
    fields.tm_gmtoff = era.offset / 1s;
    fields.tm_zone = rules_->abbreviation(era).c_str();
    return fields;
}

timestamp zone::instant(wall_time shown) const {
    require_within_horizon(timestamp{shown.time_since_epoch()});
    return rules_->instant(shown);
}

timestamp zone::instant(year_month_day date, std::chrono::nanoseconds time_of_day) const {
    require_date(date);
    require_time_of_day(time_of_day, "instant");
    return rules_->instant(local_days{date} + time_of_day);
}

day_set zone::on_any(std::vector<day_choice> choices) const {
    std::string listed;
    for (const day_choice& choice : choices) {
        require_possible(choice);
        listed += (listed.empty() ? "" : ", ") + choice_text(choice);
    }
    return {name() + ".on(" + listed + ")", {*rules_, [choices = std::move(choices)](year_month month) {
                                                 month_mask days = 0;
                                                 for (const auto& choice : choices) days |= chosen_in(month, choice);
                                                 return days;
                                             }}};
}

day_set zone::on(const holidays& days) const {
    const auto index = std::make_shared<const holiday_index>(days, "the list of holidays");
    return {name() + ".on(" + list_wording(days) + ")",
            {*rules_, [index](year_month month) { return index->days_off(month); }}};
}

day_set zone::every_day() const { return {name() + ".every_day()", {*rules_, whole}}; }

day_set zone::working_days(const holidays& days_off) const {
    constexpr unsigned monday_to_friday = 0b0111110;
    const day_set weekdays{name() + ".working_days()",
                           {*rules_, [](year_month month) { return weekdays_in(month, monday_to_friday); }}};
    return days_off == holidays{} ? weekdays : weekdays.except(days_off);
}

}  // namespace vigil::calendar
