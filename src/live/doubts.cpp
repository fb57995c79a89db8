#include <vigil/live/doubts.hpp>

#include <algorithm>

namespace vigil::live::detail {
namespace {

constexpr std::size_t enough_votes = 2;

}  // namespace

doubts::doubts(const sequencer_options& options, feed_clock& feed, const step_watch& system, const pause_watch& pauses,
               const std::deque<source_state>& sources)
    : options_(&options), feed_(&feed), system_(&system), pauses_(&pauses), sources_(&sources) {}

bool doubts::believes(source_state& from, timestamp time) {
    if (has_estimate() ? time - *options_->max_leap > feed_->estimate() : !agrees_with_system(time)) return false;
    feed_->guess(feed_->has_begun() ? std::max(feed_->estimate(), time) : time);
    from.leap = {};
    count_when_believed_ = count_;
    return true;
}

// A source may always cast its votes, however many others are waiting.
bool doubts::may_wait(const source_state& from, timestamp time, instant now) const {
    if (size() >= options_->capacity && from.in_doubt >= enough_votes && has_estimate()) return false;
    return !from.leap.discredited || time - options_->doubt <= feed_->estimate() || !has_objector(time, now);
}

// A heartbeat is a statement about time, and needs no second. Copies of one stamp are a single vote.
void doubts::add(source_state& from, timestamp time, bool is_heartbeat, void* parcel, instant now) {
    if (!is_ahead(from)) from.leap = {.began = count_};
    const std::size_t votes = is_heartbeat ? enough_votes : waiting_.contains(time) ? 0 : 1;
    if (waiting_.empty()) first_since_ = now;
    waiting_.emplace(time, doubt{&from, parcel, now, pauses_->awake(now), count_++, votes});
    from.leap.to = time;
    from.leap.votes += votes;
    ++from.in_doubt;
    vote_is_due_ = true;
}

void doubts::review(instant now) {
    vote_is_due_ = true;
    if (now - swept_at_ < options_->doubt / 16 || waiting_.empty()) return;
    swept_at_ = now;
    sweep_ = waiting_.begin();
}

std::optional<verdict> doubts::next(instant now) {
    if (waiting_.empty()) {
        following_ = closing_ = false;
        sweep_.reset();
        return std::nullopt;
    }
    if (!has_estimate() && !make_first_estimate(now)) {
        sweep_.reset();
        return std::nullopt;
    }
    const auto& [time, oldest] = *waiting_.begin();
    if (time <= feed_->estimate() || (following_ && time - *options_->max_leap <= feed_->estimate())) {
        return accept_oldest();
    }
    if (closing_ && is_wild_at_close(time, oldest)) return refuse(waiting_.begin());
    following_ = closing_ || (vote_is_due_ && is_vouched_for() && !has_objector(time, now));
    if (following_) {
        if (time - options_->doubt > feed_->estimate()) count_when_believed_ = 0;  // they spoke of the time before
        return accept_oldest();
    }
    vote_is_due_ = false;
    return next_refusal(now);
}

instant doubts::next_change(instant now) const {
    if (waiting_.empty()) return instant::max();
    if (!has_estimate()) return first_since_ + options_->hold;
    return now + std::min(waiting_.begin()->first - feed_->estimate(), for_ever);
}

bool doubts::agrees_with_system(timestamp time) const {
    const timestamp system = system_->system_time();
    return time >= system - options_->doubt && time <= system + *options_->max_leap;
}

// No first stamp has agreed with the system clock, so any of them may be the wild one. The earliest harms nobody.
bool doubts::make_first_estimate(instant now) {
    const bool all_heard = std::ranges::all_of(*sources_, [](auto& each) { return !each.open || each.in_doubt != 0; });
    if (!all_heard && !closing_ && now - first_since_ < options_->hold && size() < options_->capacity) return false;
    feed_->guess(std::min(waiting_.begin()->first, system_->system_time()));
    following_ = true;
    return true;
}

// So many events with one stamp that they would fill the sequencer are no accident either.
bool doubts::is_vouched_for() const {
    std::size_t votes = 0;
    for (const source_state& each : *sources_) votes += is_ahead(each) ? each.leap.votes : 0;
    return votes >= enough_votes || (votes != 0 && size() > options_->capacity / 2);
}

// An idle source objects too if the leap has not been heard of since, or if it is into the future of a feed that has
// kept step with the system clock.
bool doubts::has_objector(timestamp time, instant now) const {
    const timestamp system = system_->system_time();
    const bool is_future =
        feed_->has_begun() && abs(feed_->estimate() - system) <= options_->doubt && time - options_->doubt > system;
    const bool had_last_word = count_when_believed_ == count_;
    return std::ranges::any_of(*sources_, [&](const source_state& each) {
        const bool is_talking = each.was_heard_after(pauses_->awake(now) - options_->doubt);
        return each.open && !is_ahead(each) && (is_talking || is_future || (had_last_word && each.newest != long_ago));
    });
}

bool doubts::is_wild_at_close(timestamp time, const doubt& each) const {
    if (time - options_->doubt <= feed_->estimate()) return false;
    return !each.is_upheld() || each.from->leap.discredited || (is_contradicted(each) && !is_vouched_for());
}

// A lone stamp that nothing has contradicted goes on waiting: the next event will settle it.
std::optional<verdict> doubts::next_refusal(instant now) {
    while (sweep_ && *sweep_ != waiting_.end()) {
        const auto which = (*sweep_)++;
        const doubt& each = which->second;
        if (pauses_->awake(now) - each.since_awake >= options_->doubt &&
            (is_contradicted(each) || each.from->leap.discredited || is_vouched_for())) {
            return refuse(which);
        }
    }
    sweep_.reset();
    return std::nullopt;
}

verdict doubts::accept_oldest() {
    const auto& [time, oldest] = *waiting_.begin();
    feed_->guess(feed_->has_begun() ? std::max(feed_->estimate(), time) : time);
    if (following_) feed_->start_hold(time, oldest.since);
    return remove(waiting_.begin(), oldest.is_upheld() ? verdict::kind::believed : verdict::kind::reached);
}

verdict doubts::refuse(docket::iterator which) {
    leap_state& leap = which->second.from->leap;
    if (which->second.is_upheld()) {
        if (which->second.from->in_doubt >= enough_votes) leap.discredited = true;
        if (!leap.discredited) leap = {};
    }
    return remove(which, verdict::kind::wild);
}

verdict doubts::remove(docket::iterator which, verdict::kind outcome) {
    const doubt removed = which->second;
    if (removed.is_upheld()) removed.from->leap.votes -= removed.votes;
    --removed.from->in_doubt;
    if (sweep_ == which) ++*sweep_;
    waiting_.erase(which);
    return {outcome, removed.from, removed.parcel};
}

}  // namespace vigil::live::detail
