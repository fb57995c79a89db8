// Events stamped further ahead than the feed can have got, and what becomes of them.
//
// Either the stamp is wild, or the feed has leapt. Following a wild stamp would make every other event late, so a
// leap is followed only if two stamps vouch for it and no source that is still talking has stayed behind.
#pragma once

#include <vigil/core/pool.hpp>
#include <vigil/live/feed_clock.hpp>
#include <vigil/live/pause_watch.hpp>
#include <vigil/live/saving.hpp>
#include <vigil/live/source_state.hpp>

#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <utility>

namespace vigil::live::detail {

struct verdict {
    enum class kind {
        believed,
        reached,  // time has caught up with it, but its source has gone back since
        wild,
    };

    kind outcome;
    source_state* from;
    void* parcel;
};

class doubts {
public:
    doubts(const sequencer_options& options, feed_clock& feed, const step_watch& system, const pause_watch& pauses,
           const std::deque<source_state>& sources);

    std::size_t size() const { return waiting_.size(); }
    bool is_ahead(const source_state& source) const { return source.leap.to > feed_->estimate(); }

    // For a stamp that has just come: whether it is believed at once, and if not, whether it may wait.
    bool believes(source_state& from, timestamp time);
    bool may_wait(const source_state& from, timestamp time, instant now) const;
    void add(source_state& from, timestamp time, bool is_heartbeat, void* parcel, instant now);

    // Call `next` until it has nothing, and act on each verdict before asking for another.
    void review(instant now);
    void close_all() { closing_ = true; }
    std::optional<verdict> next(instant now);
    // When a verdict may next be due, although nothing has come.
    instant next_change(instant now) const;

    void for_each_parcel(const auto& visit) const {
        for (const auto& [time, each] : waiting_) visit(each.parcel);
    }

    // Two lists. `persist_source(from)` serves both ways, and so does `persist_parcel(parcel, time)`.
    void persist(auto& archive, const auto& persist_source, const auto& persist_parcel) {
        persist_row(archive, [&] {
            archive(count_, count_when_believed_, vote_is_due_, following_);
            persist_instants(archive, first_since_, swept_at_);
        });
        const auto describe = [&](timestamp time, doubt each) {
            persist_source(each.from);
            persist_stamp(archive, time);
            archive(each.count, each.votes);
            persist_instants(archive, each.since, each.since_awake);
            persist_parcel(each.parcel, time);
            if (!archive.restoring()) return;
            waiting_.emplace(time, each);
            ++each.from->in_doubt;
        };
        archive.list(
            true,
            [&] {
                for (const auto& entry : waiting_) archive.row({}, [&] { describe(entry.first, entry.second); });
            },
            [&] { describe({}, {}); });
    }

private:
    struct doubt {
        source_state* from;
        void* parcel;
        instant since;
        instant since_awake;
        std::uint64_t count;
        std::size_t votes;

        // Whether its source has not gone back.
        bool is_upheld() const { return count >= from->leap.began; }
    };
    using allocator = vigil::detail::pool_allocator<std::pair<const timestamp, doubt>>;
    using docket = std::multimap<timestamp, doubt, std::less<>, allocator>;

    bool has_estimate() const { return feed_->estimate() != long_ago; }
    bool agrees_with_system(timestamp time) const;
    bool make_first_estimate(instant now);
    bool is_vouched_for() const;
    bool has_objector(timestamp time, instant now) const;
    bool is_contradicted(const doubt& each) const { return !each.is_upheld() || each.count < count_when_believed_; }
    bool is_wild_at_close(timestamp time, const doubt& each) const;
    std::optional<verdict> next_refusal(instant now);
    verdict accept_oldest();
    verdict refuse(docket::iterator which);
    verdict remove(docket::iterator which, verdict::kind outcome);

    const sequencer_options* options_;
    feed_clock* feed_;
    const step_watch* system_;
    const pause_watch* pauses_;
    const std::deque<source_state>* sources_;

    vigil::detail::block_pool pool_;
    docket waiting_{allocator{pool_}};
    std::uint64_t count_ = 0;
    std::uint64_t count_when_believed_ = 0;
    instant first_since_ = not_yet;

    bool vote_is_due_ = false;
    bool following_ = false;  // a leap, for as long as the stamps after it are close together
    bool closing_ = false;
    instant swept_at_ = not_yet;
    std::optional<docket::iterator> sweep_;
};

}  // namespace vigil::live::detail
