// A series of instants, such as the close of each trading day.
#pragma once

#include <chrono>
#include <vigil/calendar/business_time.hpp>
#include <vigil/calendar/memo.hpp>
#include <vigil/calendar/period.hpp>
#include <vigil/calendar/recipe.hpp>

namespace vigil::calendar {

class schedule : public detail::recipe<timestamp> {
public:
    using recipe::recipe;

    // The first occurrence later than `time`, or timestamp::max() if there is none.
    [[nodiscard]] VIGIL_INLINE timestamp next_after(timestamp time) const {
        detail::memo<1>::answer known;
        if (!latest_.recall(time, known)) [[unlikely]]
            return look_up(time);
        return detail::to_time(known[0]);
    }

    // Only the occurrences in a period, or only those outside it.
    [[nodiscard]] schedule during(const period& when) const;
    [[nodiscard]] schedule except(const period& when) const;

    // The time from each occurrence until `span` later.
    [[nodiscard]] period lasting(std::chrono::nanoseconds span) const;

    // A span that is over once there have been so many occurrences.
    [[nodiscard]] business_time counting(int occurrences) const;

private:
    timestamp look_up(timestamp time) const;

    mutable detail::memo<1> latest_;
};

[[nodiscard]] schedule operator||(const schedule& a, const schedule& b);

// By elapsed time, whatever the clocks do meanwhile.
[[nodiscard]] schedule operator+(const schedule& times, std::chrono::nanoseconds delay);
[[nodiscard]] schedule operator-(const schedule& times, std::chrono::nanoseconds lead);

[[nodiscard]] schedule once(timestamp time);

}  // namespace vigil::calendar
