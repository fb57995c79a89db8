// The time of the feed, worked out from its stamps and a steady clock alone. So it does not matter how far the feed
// lags the wall clock, nor what the system clock says.
#pragma once

#include <vigil/live/options.hpp>
#include <vigil/live/saving.hpp>

#include <boost/circular_buffer.hpp>

#include <algorithm>

namespace vigil::live::detail {

class feed_clock {
public:
    feed_clock(const sequencer_options& options, instant now);

    // An event with this stamp has come. It is dated by the next call of `run_to` and of `date_arrivals`.
    void note(timestamp time) {
        newest_ = greater_of(newest_, time);
        oldest_news_ = sooner(oldest_news_, time >= newest_dated_ ? time : timestamp{far_off});
    }

    timestamp newest() const { return newest_; }
    bool has_begun() const { return newest_ != long_ago; }

    // The latest that the feed's own clock can read: its least delayed stamp, carried forward. `long_ago` until an
    // event or a guess.
    timestamp estimate() const { return std::max(estimate_, newest_); }
    void guess(timestamp time) { estimate_ = time; }
    void run_to(instant now);
    // The feed's clock has run on while ours stood still.
    void skip(nanoseconds span) { estimate_ += estimate_ != long_ago ? span : span.zero(); }

    // With no event to go by, silence counts from this time and instant.
    void start_from(timestamp time, instant now);
    // If the delay may be our own, it says nothing about the feed.
    void date_arrivals(instant now, bool delay_is_the_feeds);
    void start_hold(timestamp time, instant since);

    // The time up to which there has been enough waiting, and when that will be true of `time`.
    // `out_of_step` says that some source may be as much as a hold behind the newest.
    timestamp waited_for(instant now, bool out_of_step);
    instant when_waited_for(timestamp time, bool out_of_step) const;
    nanoseconds grace(bool out_of_step) const;

    void persist(auto& archive) {
        archive(newest_, newest_dated_, oldest_news_, estimate_, held_long_enough_, last_heard_, learned_grace_);
        persist_instants(archive, estimated_at_, last_heard_at_);
        archive(marks_);
    }

private:
    struct mark {
        instant since;
        timestamp time;

        void persist(auto& archive) {
            persist_instants(archive, since);
            archive(time);
        }
    };

    nanoseconds hold_;
    nanoseconds least_grace_;
    nanoseconds max_grace_;

    timestamp newest_ = long_ago;
    timestamp newest_dated_ = long_ago;
    timestamp oldest_news_ = far_off;  // since then

    timestamp estimate_ = long_ago;
    instant estimated_at_;

    boost::circular_buffer<mark> marks_;  // when each time was first reached
    timestamp held_long_enough_ = long_ago;

    timestamp last_heard_ = long_ago;
    instant last_heard_at_;
    nanoseconds learned_grace_{};
};

}  // namespace vigil::live::detail
