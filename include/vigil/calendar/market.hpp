// Trading hours, with breaks, overnight sessions, holidays and half days.
#pragma once

#include <chrono>
#include <memory>
#include <string>
#include <vector>
#include <vigil/calendar/day_set.hpp>
#include <vigil/calendar/holidays.hpp>

namespace vigil::calendar {

namespace detail {
class trading_plan;
}

// Times of day.
struct session {
    std::chrono::nanoseconds opens;
    std::chrono::nanoseconds closes;
};

// As a period it is the time in its sessions.
class market : public period {
public:
    // The sessions are in order, and the last one closes on the trading day: {{17h, 16h}} opens the evening before.
    market(std::string name, const day_set& days, const std::vector<session>& sessions);

    // With more holidays, half days and covered years.
    [[nodiscard]] market with(const holidays& days) const;

    // With other sessions from this trading day on.
    [[nodiscard]] market changed_on(std::chrono::year_month_day first_day, const std::vector<session>& sessions) const;

    // The dates on which it trades, half days included.
    [[nodiscard]] day_set days() const;

    // Once in each trading day. starts() and ends() count the breaks as well.
    [[nodiscard]] schedule open() const;
    [[nodiscard]] schedule close() const;

    // The ends of bars: each `span` from the start of a session, and the end of the session.
    [[nodiscard]] schedule every(std::chrono::nanoseconds span) const;

    // The part of each day's trading that is within `span` of the open, or of the close.
    [[nodiscard]] period first(std::chrono::nanoseconds span) const;
    [[nodiscard]] period last(std::chrono::nanoseconds span) const;

    [[nodiscard]] business_time trading(std::chrono::nanoseconds span) const { return counting(span); }

private:
    explicit market(std::shared_ptr<const detail::trading_plan> plan);

    std::shared_ptr<const detail::trading_plan> plan_;
};

}  // namespace vigil::calendar
