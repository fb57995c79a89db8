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
#include <string>
#include <string_view>
#include <tuple>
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

    void start_from(timestamp time) { feed_.start_from(time, steady()); }

    // A poll is these three in order, with the verdicts taken after the first.
    void read_the_time();
    timestamp safe_time();
    // How long the host may sleep, if the next event or deadline is at `next`.
    nanoseconds plan_sleep(timestamp next);
    instant now() const { return now_; }

    // The end is these two, with the verdicts taken between. The second returns the time that was reached.
    void close_doubts();
    timestamp close_gaps();

    // Four lists. `persist_parcel(parcel, time)` serves both ways, and `discard(parcel)` takes those that a restore
    // replaces. Returns the sources in the order of their rows.
    std::vector<source_state*> persist(auto& archive, const auto& persist_parcel, const auto& discard) {
        if (archive.restoring()) {
            doubts_.for_each_parcel(discard);
            start_over();
        }
        persist_row(archive, [&] { persist_clocks(archive); });
        std::vector<source_state*> listed;
        const auto describe = [&](source_state* source) { listed.push_back(&persist_source(archive, source, listed)); };
        archive.list(
            true,
            [&] {
                for (source_state& each : sources_) archive.row({}, [&] { describe(&each); });
            },
            [&] { describe(nullptr); });
        const auto persist_from = [&](source_state*& from) {
            from = &persist_row_of_source(archive, from != nullptr ? from->number : 0, listed);
        };
        doubts_.persist(archive, persist_from, persist_parcel);
        if (archive.restoring()) date_openings();
        return listed;
    }

    static source_state& persist_row_of_source(auto& archive, std::size_t row,
                                               const std::vector<source_state*>& listed) {
        archive(row);
        archive.require(row < listed.size(), "a source that it lists");
        return *listed[row];
    }
    std::size_t original_of(std::size_t run) const { return streams_[run]->original; }

private:
    // The two clocks as a snapshot was taken. Ours stands still from then until it is next read, so the time for which
    // a process was down is neither waiting nor silence.
    struct halt {
        instant steady;
        timestamp system;
    };

    void persist_clocks(auto& archive) {
        halt at = halted_.value_or(halt{steady(), options_.clock->system()});
        persist_instants(archive, at.steady, now_, backlog_ends_);
        archive(at.system, backlog_from_, is_out_of_step_, steps_, pauses_, feed_);
        if (archive.restoring()) halted_ = at;
    }

    source_state& persist_source(auto& archive, source_state* source, const std::vector<source_state*>& listed) {
        std::string name;
        std::size_t original = 0;
        bool is_open = false;
        if (source != nullptr)
            std::tie(name, original, is_open) = std::tie(source->metrics->name, source->stream->original, source->open);
        archive(name, original, is_open);
        archive.require(original <= listed.size(), "a copy of an earlier source");
        const bool is_copy = original < listed.size();
        if (source == nullptr) source = restore_source(name, is_copy ? listed[original] : nullptr, is_open);
        archive.require(source != nullptr, "sources that are copies of the same ones as now");
        archive(*source);
        if (!is_copy) archive(*source->stream);
        return *source;
    }

    // The sources that the host has added stay as open as they are, and keep their addresses.
    void start_over();
    // Null if it cannot be that source.
    source_state* restore_source(const std::string& name, const source_state* original, bool is_open);
    void date_openings();

    instant steady() const { return halted_ ? halted_->steady : options_.clock->steady() + shift_; }
    void resume(instant reading);
    source_state* find(std::string_view name);
    source_state& add_source(const std::string& name, const source_state* original);
    stream_state& add_stream(source_state& original);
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
    std::size_t added_ = 0;  // by the host

    std::optional<halt> halted_;
    nanoseconds shift_{};  // of our steady clock from the host's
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
