#include <vigil/live/numbering.hpp>

#include <algorithm>
#include <cstddef>

namespace vigil::live::detail {
namespace {

constexpr std::size_t most_holes = 4096;

}  // namespace

numbering::standing numbering::take_out_of_turn(std::uint64_t number, timestamp time, std::uint64_t previous) {
    if (fill(awaited_, number, time)) {
        settle();
        return standing::fills_gap;
    }
    // A copy has its original's stamp. So a new stamp on a number far back is the start of a new session.
    // That is also the way back from a corrupt number, which leaves all good ones in a gap.
    const std::uint64_t from = find(given_up_, number) != given_up_.end() ? next_ : previous;
    if (number < from && number <= from / 2 && time > newest_) restart(time);
    if (time < restarted_) {
        if (number < next_before_restart_) return standing::copy;
        next_before_restart_ = number + 1;
        return standing::fills_gap;
    }
    if (number < next_) {
        if (!fill(given_up_, number, time)) return standing::copy;
        settle();
        return standing::fills_gap;
    }
    if (number > next_) {
        awaited_.push_back({next_, number - 1, newest_, {}});
        settle();
    }
    return take_newest(number, time);
}

void numbering::restart(timestamp time) {
    while (!awaited_.empty()) give_up_oldest();
    given_up_.clear();
    restarted_ = time;
    next_before_restart_ = std::exchange(next_, 0);
}

std::vector<numbering::hole>::iterator numbering::find(std::vector<hole>& holes, std::uint64_t number) {
    const auto found = std::ranges::lower_bound(holes, number, {}, &hole::last);
    return found != holes.end() && found->first <= number ? found : holes.end();
}

bool numbering::fill(std::vector<hole>& holes, std::uint64_t number, timestamp time) {
    const auto found = find(holes, number);
    if (found == holes.end()) return false;
    const hole above{number + 1, found->last, time, found->opened};
    if (number > found->first) {
        found->last = number - 1;
        if (above.first <= above.last) holes.insert(found + 1, above);
    } else if (above.first <= above.last) {
        *found = above;
    } else {
        holes.erase(found);
    }
    return true;
}

void numbering::settle() {
    if (given_up_.size() > 2 * most_holes) given_up_.erase(given_up_.begin(), given_up_.begin() + most_holes);
    const bool awaits_zero = !awaited_.empty() && awaited_.front().last == 0;  // most streams count from 1
    if (awaits_zero || awaited_.size() > most_holes) return give_up_oldest();
    note_completeness();
}

void numbering::note_completeness() {
    complete_until_ = awaited_.empty() ? far_off : awaited_.front().before - nanoseconds{1};
}

void numbering::date_gaps(instant now) {
    for (auto each = awaited_.rbegin(); each != awaited_.rend() && !each->opened; ++each) each->opened = now;
}

std::optional<instant> numbering::oldest_gap() const {
    return awaited_.empty() ? std::nullopt : awaited_.front().opened;
}

void numbering::give_up_oldest() {
    const hole oldest = awaited_.front();
    awaited_.erase(awaited_.begin());
    given_up_.push_back(oldest);
    settle();
    // What lies below the first number seen was sent before we listened.
    if (oldest.first != 0) report_(oldest.first, oldest.last);
}

}  // namespace vigil::live::detail
