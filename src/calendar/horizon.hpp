// How far calendars reach: the years that a timestamp holds in full. That leaves three months to spare at each end, so
// sums of a time in them, an offset and a few weeks cannot overflow.
#pragma once

#include <chrono>
#include <string>
#include <vigil/calendar/recipe.hpp>
#include <vigil/core/time.hpp>

#include "wording.hpp"

namespace vigil::calendar::detail {

using namespace std::chrono_literals;
using vigil::detail::dawn;
using vigil::detail::later_by;
using vigil::detail::never;

inline constexpr std::chrono::year first_year{1678};
inline constexpr std::chrono::year last_year{2261};
inline constexpr timestamp horizon_start = std::chrono::sys_days{first_year / 1 / 1};
inline constexpr timestamp horizon_end = std::chrono::sys_days{last_year / 12 / 31} + 24h;

inline void require_known(std::chrono::year year) {
    if (year < first_year || year > last_year) {
        refuse_as_unknown("calendars cover 1678 to 2261, not " + std::to_string(int{year}));
    }
}

// Bounds a search. Something that changes a few times a day reaches the horizon well within it.
class step_limit {
public:
    explicit step_limit(const wording& searched) : searched_{searched} {}

    void step() {
        if (--left_ == 0) refuse_as_unknown("found no answer in a million steps through " + searched_.text);
    }

private:
    const wording& searched_;
    int left_ = 1'000'000;
};

}  // namespace vigil::calendar::detail
