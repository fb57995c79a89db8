// A span that is measured by a calendar: two trading hours, or three closes.
#pragma once

#include <vigil/calendar/memo.hpp>
#include <vigil/calendar/recipe.hpp>

namespace vigil::calendar {
namespace detail {

// When a span ends. Until `holds_until`, one that starts later ends as much later if it `slides`, or else no later.
struct deadline {
    timestamp due;
    timestamp holds_until;
    bool slides = false;
};

}  // namespace detail

class business_time : public detail::recipe<detail::deadline> {
public:
    using recipe::recipe;

    // When the span that begins at `start` is over, or timestamp::max() if it never is.
    [[nodiscard]] VIGIL_INLINE timestamp next_after(timestamp start) const {
        detail::memo<2>::answer known;
        if (!latest_.recall(start, known)) [[unlikely]]
            return look_up(start);
        const auto [base, mask] = known;
        return detail::to_time(base + (detail::to_word(start) & mask));
    }

private:
    timestamp look_up(timestamp start) const;

    mutable detail::memo<2> latest_;
};

}  // namespace vigil::calendar
