// Decides how far time may move. It sees the stamps of events, never the events, and has no thread.
#pragma once

#include <vigil/core/inline.hpp>
#include <vigil/live/doubts.hpp>
#include <vigil/live/feed_clock.hpp>
#include <vigil/live/pause_watch.hpp>
#include <vigil/live/source_state.hpp>

#include <algorithm>
#include <cstdint>
#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

namespace vigil::live {

// Sequence numbers that did not come in time.
struct gap {
    std::string_view source;
    std::uint64_t first;
    std::uint64_t last;
};

namespace detail {

class timekeeper {
public:
    timekeeper(const sequencer_options& options, sequencer_metrics& metrics, std::function<void(const gap&)> report);
    timekeeper(const timekeeper&) = delete;
    timekeeper& operator=(const timekeeper&) = delete;

    const sequencer_options& options() const { return options_; }

    source_state& open(const source_options& wanted);
    static void close(source_state& source);
    bool has_open_sources() const { return watermark() != far_off; }
    // Whether the source is ahead of another that is worth waiting for.
    bool is_in_front(const source_state& source) const;

    // Takes the source's clock steps out of the stamp, if it is one that can be believed without reading a clock.
    VIGIL_INLINE bool passes_as_usual(const source_state& from, timestamp& stamp) const {
        const auto bits = [](auto span) { return static_cast<std::uint64_t>(span.count()); };
        const std::uint64_t time = bits(stamp.time_since_epoch()) - bits(from.steps.correction());
        if (time - bits(from.newest.time_since_epoch()) + from.usual_behind >= from.usual_width) return false;
        stamp -= from.steps.correction();
        return true;
    }

    // The same for any other stamp. After `doubtful`, give the event to `doubt`.
    enum class opinion { believed, doubtful, wild };
    opinion examine(source_state& from, timestamp& stamp);
    void doubt(source_state& from, timestamp time, bool is_heartbeat, void* parcel);
    std::size_t in_doubt() const { return doubts_.size(); }
    std::optional<verdict> next_verdict() { return doubts_.next(now_); }

    // For an event that ought to be the stream's newest.
    VIGIL_INLINE void check_order(stream_state& stream, timestamp time) const {
        const nanoseconds behind = stream.newest - time;
        if (behind <= behind.zero()) [[likely]]
            return;
        stream.was_disordered = true;
        if (behind > stream.disorder && behind <= options_.hold) stream.disorder = std::min(2 * behind, options_.hold);
    }

    VIGIL_INLINE void note(source_state& from, timestamp time) {
        from.newest = greater_of(from.newest, time);
        from.stream->newest = greater_of(from.stream->newest, time);
        feed_.note(time);
    }

    // Every source has moved past this. It is `far_off` if none is open.
    timestamp watermark() const {
        timestamp least = far_off;
        for (const auto& each : streams_) least = sooner(least, each->progress());
        return least;
    }

    void start_from(timestamp time) { feed_.start_from(time, options_.clock->steady()); }

    // A poll is these three in order, with the verdicts taken after the first.
    void read_the_time();
    timestamp safe_time();
    // How long the host may sleep, if the next event or deadline is at `next`.
    nanoseconds plan_sleep(timestamp next);
    instant now() const { return now_; }

    // The end is these two, with the verdicts taken between. The second returns the time that was reached.
    void close_doubts();
    timestamp close_gaps();

private:
    source_state* find(std::string_view name);
    stream_state& add_stream(source_metrics& counts);
    void read_clocks();
    void look_twice_at_all();
    timestamp corrected(source_state& from, timestamp stamp);
    void review(source_state& source);
    void review(stream_state& stream);
    bool is_awaited(const source_state& source) const;

    sequencer_options options_;
    sequencer_metrics* metrics_;
    std::function<void(const gap&)> report_;
    std::deque<source_state> sources_;
    std::vector<std::unique_ptr<stream_state>> streams_;

    instant now_;
    step_watch steps_;
    pause_watch pauses_;
    feed_clock feed_;
    doubts doubts_;
    bool is_out_of_step_ = false;

    // Waiting takes time no further than this, because a source that has got only so far has more on its way.
    timestamp backlog_from_ = far_off;
    instant backlog_ends_ = not_yet;
};

}  // namespace detail
}  // namespace vigil::live
