#include <algorithm>
#include <vigil/calendar/period.hpp>
#include <vigil/calendar/schedule.hpp>

#include "horizon.hpp"
#include "wording.hpp"

namespace vigil::calendar {
namespace {

using namespace detail;

stretch opposite(stretch part) { return {!part.on, part.from, part.until}; }

// Either side settles the whole for as long as it is off.
stretch both_on(stretch first, const auto& ask_second) {
    if (!first.on) return first;
    const stretch second = ask_second();
    if (!second.on) return second;
    return {true, std::max(first.from, second.from), std::min(first.until, second.until)};
}

schedule turns(const period& when, bool on) {
    return {wording_of(when) + (on ? ".starts()" : ".ends()"), [when, on](timestamp time) {
                step_limit limit{wording_of(when)};
                for (stretch part = when.stretch_at(time); part.until < horizon_end; limit.step()) {
                    const stretch next = when.stretch_at(part.until);
                    if (part.on != on && next.on == on) return part.until;
                    part = next;
                }
                return never;
            }};
}

deadline deadline_in(const period& when, std::chrono::nanoseconds left, timestamp start) {
    const stretch first = when.stretch_at(start);
    step_limit limit{wording_of(when)};
    timestamp time = start;
    for (stretch part = first;; part = when.stretch_at(time)) {
        if (part.on) {
            if (const timestamp due = later_by(time, left); due <= part.until && due != never) {
                // The deadline slides with the start until one or the other reaches the end of its stretch.
                const timestamp last_start = to_time(to_word(start) + (to_word(part.until) - to_word(due)));
                return {due, first.on ? std::min(first.until - 1ns, last_start) + 1ns : first.until, first.on};
            }
            if (part.until != never) left -= part.until - time;
        }
        if (part.until == never) return {never, never};
        time = part.until;
        limit.step();
    }
}

}  // namespace

bool period::look_up(timestamp time) const {
    const stretch found = stretch_at(time);
    latest_.keep(found.from, found.until, {found.on ? 1U : 0U});
    return found.on;
}

period operator&&(const period& a, const period& b) {
    return {"(" + wording_of(a) + " && " + wording_of(b) + ")",
            [a, b](timestamp time) { return both_on(a.stretch_at(time), [&] { return b.stretch_at(time); }); }};
}

period operator||(const period& a, const period& b) {
    return {"(" + wording_of(a) + " || " + wording_of(b) + ")", [a, b](timestamp time) {
                return opposite(both_on(opposite(a.stretch_at(time)), [&] { return opposite(b.stretch_at(time)); }));
            }};
}

period operator!(const period& other) {
    return {"(!" + wording_of(other) + ")", [other](timestamp time) { return opposite(other.stretch_at(time)); }};
}

period period::except(const period& other) const {
    return {wording_of(*this) + ".except(" + wording_of(other) + ")", [self = *this, other](timestamp time) {
                return both_on(self.stretch_at(time), [&] { return opposite(other.stretch_at(time)); });
            }};
}

period between(timestamp from, timestamp until) {
    const std::string name = "between(" + instant_text(from) + ", " + instant_text(until) + ")";
    if (until <= from) refuse(name + " must end after it starts");
    return {name, [from, until](timestamp time) -> stretch {
                if (time < from) return {false, dawn, from};
                return time < until ? stretch{true, from, until} : stretch{false, until, never};
            }};
}

schedule period::starts() const { return turns(*this, true); }
schedule period::ends() const { return turns(*this, false); }

business_time period::counting(std::chrono::nanoseconds span) const {
    require_positive(span, "business time");
    return {wording_of(*this) + ".counting(" + span_text(span) + ")",
            [self = *this, span](timestamp start) { return deadline_in(self, span, start); }};
}

timestamp business_time::look_up(timestamp start) const {
    const deadline found = work_out(start);
    const std::uint64_t mask = found.slides ? ~std::uint64_t{0} : 0;
    latest_.keep(start, found.holds_until, {to_word(found.due) - (to_word(start) & mask), mask});
    return found.due;
}

}  // namespace vigil::calendar
