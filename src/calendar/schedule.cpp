#include <algorithm>
#include <vigil/calendar/schedule.hpp>

#include "horizon.hpp"
#include "wording.hpp"

namespace vigil::calendar {
namespace {

using namespace detail;

// Stops at either end of time.
timestamp moved(timestamp time, std::chrono::nanoseconds by) {
    if (time == never) return never;
    const timestamp result = later_by(time, by);
    return result == never && by < 0ns ? dawn : result;
}

schedule shifted(const schedule& times, const char* sign, std::chrono::nanoseconds by) {
    if (by > std::chrono::years{100} || by < std::chrono::years{-100}) refuse("a schedule moves by at most 100 years");
    const std::chrono::nanoseconds delay = *sign == '+' ? by : -by;
    return {"(" + wording_of(times) + " " + sign + " " + span_text(by) + ")",
            [times, delay](timestamp time) { return moved(times.next_after(moved(time, -delay)), delay); }};
}

schedule filtered(const schedule& times, const period& when, bool on) {
    return {wording_of(times) + (on ? ".during(" : ".except(") + wording_of(when) + ")",
            [times, when, on](timestamp time) {
                step_limit limit{wording_of(when)};
                for (timestamp next = times.next_after(time); next != never; limit.step()) {
                    const stretch part = when.stretch_at(next);
                    if (part.on == on) return next;
                    next = part.until == never ? never : times.next_after(part.until - 1ns);
                }
                return never;
            }};
}

}  // namespace

timestamp schedule::look_up(timestamp time) const {
    const timestamp next = work_out(time);
    latest_.keep(time, next, {to_word(next)});
    return next;
}

schedule schedule::during(const period& when) const { return filtered(*this, when, true); }
schedule schedule::except(const period& when) const { return filtered(*this, when, false); }

period schedule::lasting(std::chrono::nanoseconds span) const {
    require_positive(span, "lasting");
    return {wording_of(*this) + ".lasting(" + span_text(span) + ")", [self = *this, span](timestamp time) {
                const timestamp start = self.next_after(moved(time, -span));
                if (start == never || start > time) return stretch{false, time, start};
                return stretch{true, start, later_by(start, span)};
            }};
}

business_time schedule::counting(int occurrences) const {
    require_positive(occurrences, "counting");
    return {wording_of(*this) + ".counting(" + std::to_string(occurrences) + ")",
            [self = *this, occurrences](timestamp start) {
                const timestamp first = self.next_after(start);
                step_limit limit{wording_of(self)};
                timestamp due = first;
                for (int i = 1; i < occurrences && due != never; ++i, limit.step()) due = self.next_after(due);
                return deadline{due, first};
            }};
}

schedule operator||(const schedule& a, const schedule& b) {
    return {"(" + wording_of(a) + " || " + wording_of(b) + ")",
            [a, b](timestamp time) { return std::min(a.next_after(time), b.next_after(time)); }};
}

schedule operator+(const schedule& times, std::chrono::nanoseconds delay) { return shifted(times, "+", delay); }
schedule operator-(const schedule& times, std::chrono::nanoseconds lead) { return shifted(times, "-", lead); }

schedule once(timestamp time) {
    return {"once(" + instant_text(time) + ")", [time](timestamp now) { return now < time ? time : never; }};
}

}  // namespace vigil::calendar
