#include <vigil/live/feed_clock.hpp>

namespace vigil::live::detail {
namespace {

constexpr int marks_per_hold = 256;

}  // namespace

feed_clock::feed_clock(const sequencer_options& options, instant now)
    : hold_(options.hold),
      least_grace_(options.grace),
      max_grace_(options.max_grace),
      estimated_at_(now),
      marks_(2 * marks_per_hold),
      last_heard_at_(now) {}

void feed_clock::run_to(instant now) {
    if (estimate_ != long_ago) estimate_ += now - estimated_at_;
    estimate_ = estimate();
    estimated_at_ = now;
}

void feed_clock::start_from(timestamp time, instant now) {
    last_heard_ = time;
    last_heard_at_ = now;
}

void feed_clock::date_arrivals(instant now, bool delay_is_the_feeds) {
    if (oldest_news_ == far_off) return;
    const nanoseconds silence = now - last_heard_at_;

    // A stall is forgotten a hundred times more slowly than it lasted.
    learned_grace_ -= std::min(learned_grace_, silence / 100);
    if (delay_is_the_feeds && newest_dated_ != long_ago) {
        const nanoseconds stall = silence - std::min(silence, oldest_news_ - newest_dated_);
        learned_grace_ = std::max(learned_grace_, std::min(stall + stall / 2, max_grace_));
    }
    // The feed's clock may be a little slower than ours.
    estimate_ = estimate() - std::min<nanoseconds>(silence, std::chrono::seconds{1}) / 1000;

    start_hold(newest_, now);
    start_from(newest_, now);
    newest_dated_ = newest_;
    oldest_news_ = far_off;
}

// Marks that are close together are merged, which ends a hold a little early.
void feed_clock::start_hold(timestamp time, instant since) {
    if (time <= (marks_.empty() ? held_long_enough_ : marks_.back().time)) return;
    while (!marks_.empty() && (marks_.back().since > since || marks_.full())) marks_.pop_back();
    if (!marks_.empty() && since - marks_.back().since <= hold_ / marks_per_hold) {
        marks_.back().time = time;
    } else {
        marks_.push_back({since, time});
    }
}

timestamp feed_clock::waited_for(instant now, bool out_of_step) {
    for (; !marks_.empty() && marks_.front().since + hold_ <= now; marks_.pop_front()) {
        held_long_enough_ = marks_.front().time;
    }
    const nanoseconds beyond_grace = now - last_heard_at_ - grace(out_of_step);
    if (last_heard_ == long_ago || beyond_grace < beyond_grace.zero()) return held_long_enough_;
    return std::clamp(last_heard_ + beyond_grace, held_long_enough_, far_off - nanoseconds{1});
}

instant feed_clock::when_waited_for(timestamp time, bool out_of_step) const {
    if (time <= held_long_enough_) return estimated_at_;
    if (!marks_.empty() && time <= marks_.back().time) {
        return std::ranges::find_if(marks_, [&](const mark& each) { return each.time >= time; })->since + hold_;
    }
    if (last_heard_ == long_ago) return instant::max();
    return last_heard_at_ + grace(out_of_step) + std::clamp(time - last_heard_, nanoseconds{}, for_ever);
}

nanoseconds feed_clock::grace(bool out_of_step) const {
    return std::max({least_grace_, learned_grace_, out_of_step ? hold_ : nanoseconds{}});
}

}  // namespace vigil::live::detail
