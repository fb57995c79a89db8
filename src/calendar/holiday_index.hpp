// A list of holidays, arranged for looking dates up.
#pragma once

#include <string>
#include <vector>
#include <vigil/calendar/holidays.hpp>

#include "dates.hpp"

namespace vigil::calendar::detail {

// A look-up throws std::out_of_range in a year that the list does not cover.
class holiday_index {
public:
    // `owner` stands for the list in messages.
    holiday_index(holidays list, std::string owner);

    const holidays& list() const { return list_; }
    month_mask days_off(year_month month) const { return find_month(month).days_off; }

    // Null on an ordinary day.
    const special_day* find(year_month_day date) const {
        const month_entry month = find_month(date.year() / date.month());
        const month_mask day = bit_of(date.day());
        if ((month.listed & day) == 0) return nullptr;
        return &list_.days()[month.first + static_cast<std::size_t>(std::popcount(month.listed & (day - 1)))];
    }

private:
    struct month_entry {
        month_mask listed = 0;
        month_mask days_off = 0;
        std::uint32_t first = 0;  // the place in the list of its first day
        bool covered = false;
    };

    month_entry find_month(year_month month) const {
        const std::size_t place = place_of(month);
        const month_entry found = place < months_.size() ? months_[place] : month_entry{};
        if (!found.covered && !list_.years().empty()) refuse_year(month.year());
        return found;
    }
    std::size_t place_of(year_month month) const { return static_cast<std::size_t>((month - first_month_).count()); }
    month_entry& entry_for(year_month month);
    [[noreturn]] void refuse_year(std::chrono::year year) const;

    holidays list_;
    std::string owner_;
    year_month first_month_ = last_year / 1;
    std::vector<month_entry> months_;
};

}  // namespace vigil::calendar::detail
