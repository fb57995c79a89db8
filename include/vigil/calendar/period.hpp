// A set of times, such as Fridays from 16:00 to 18:00.
#pragma once

#include <chrono>
#include <vigil/calendar/business_time.hpp>
#include <vigil/calendar/memo.hpp>
#include <vigil/calendar/recipe.hpp>
#include <vigil/core/timetable.hpp>

namespace vigil::calendar {

class schedule;

// Each part of it holds its start and not its end.
class period : public detail::recipe<stretch> {
public:
    using recipe::recipe;

    [[nodiscard]] VIGIL_INLINE bool contains(timestamp time) const {
        detail::memo<1>::answer known;
        if (!latest_.recall(time, known)) [[unlikely]]
            return look_up(time);
        return known[0] != 0;
    }

    [[nodiscard]] stretch stretch_at(timestamp time) const { return work_out(time); }

    [[nodiscard]] period except(const period& other) const;

    // Each time that it comes on, and each time that it goes off.
    [[nodiscard]] schedule starts() const;
    [[nodiscard]] schedule ends() const;

    // A span whose clock runs only during this period.
    [[nodiscard]] business_time counting(std::chrono::nanoseconds span) const;

private:
    bool look_up(timestamp time) const;

    mutable detail::memo<1> latest_;
};

[[nodiscard]] period operator||(const period& a, const period& b);
[[nodiscard]] period operator&&(const period& a, const period& b);
[[nodiscard]] period operator!(const period& other);

// Just once, whatever the zone.
[[nodiscard]] period between(timestamp from, timestamp until);

}  // namespace vigil::calendar
