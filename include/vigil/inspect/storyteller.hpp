// Writes one rule's part of a trace. Nothing here depends on the rule's type.
#pragma once

#include <algorithm>
#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <tuple>
#include <unordered_map>
#include <utility>
#include <vector>
#include <vigil/inspect/trace.hpp>

namespace vigil::detail {

// The copies of events that one step holds, oldest first.
struct bound_events {
    std::string_view type;
    const void* first;
    std::size_t count;
    timestamp (*stamp_at)(const void* first, std::size_t at);
    std::string (*text_at)(const void* first, std::size_t at);
};

class storyteller {
public:
    explicit storyteller(inspect::rule_story& story) : story_(story) {}

    // `stamp` is the event's own time, or dawn if it has none.
    void see(inspect::seen_event event, timestamp stamp) {
        story_.events.push_back(std::move(event));
        stamps_.push_back({stamp, stamp > latest_stamp_});
        latest_stamp_ = std::max(latest_stamp_, stamp);
    }

    // `now` is the engine's time, and `by_event` says whether the latest event is the cause of what follows.
    void set_moment(timestamp now, bool by_event) {
        now_ = now;
        cause_ = by_event ? std::optional{story_.events.size() - 1} : std::nullopt;
    }

    void open(const void* attempt, std::string key) {
        pending_[attempt] = {.story = story_.attempts.size()};
        inspect::attempt_story& opened = story_.attempts.emplace_back();
        opened.key = std::move(key);
        opened.opened = now_;
        touch(attempt);
    }

    // The copy takes the round's events with it.
    void split(const void* copy, const void* original) {
        touch(original);
        notes& parent = pending_.at(original);
        pending_[copy] = {story_.attempts.size(), std::exchange(parent.taken, {}), parent.named};
        story_.attempts.push_back(story_.attempts[parent.story]);
    }

    // The attempt has taken the current event, though perhaps for a round or a branch that is not yet complete.
    void touch(const void* attempt) {
        if (cause_) pending_.at(attempt).taken.push_back(*cause_);
    }

    // Those that the step did not hold before are looked for among the events that the attempt has taken.
    void name(const void* attempt, std::string_view step, const bound_events& held) {
        notes& kept = pending_.at(attempt);
        std::vector<inspect::bound_event>& bound = story_.attempts[kept.story].bound;
        const std::size_t start = bound.size();
        const std::size_t named = std::exchange(kept.named[step], held.count);
        auto from = kept.taken.rbegin();
        for (std::size_t at = held.count; at-- > named;) {
            from = find_original(from, kept.taken.rend(), held, at);
            if (from == kept.taken.rend()) break;
            bound.push_back({std::string{step}, *from++});
        }
        std::reverse(bound.begin() + static_cast<std::ptrdiff_t>(start), bound.end());
    }

    void wait(const void* attempt, std::string_view step, std::optional<timestamp> deadline) {
        inspect::attempt_story& told = story_of(attempt);
        told.waiting_for = step;
        told.deadline = deadline;
    }

    // Whether a miss of the latest event would be among the nearest. A null attempt stands for the opening of one.
    bool is_near(const void* attempt, double distance) {
        if (attempt != nullptr) {
            const std::vector<inspect::near_miss>& misses = story_of(attempt).misses;
            return misses.size() < most_misses || distance < misses.back().distance;
        }
        const std::vector<std::size_t>& places = unopened_[story_.events.back().key];
        return places.size() < most_misses || distance < farthest_of(places).distance;
    }

    // For one that is near.
    void miss(const void* attempt, std::string_view step, std::string reason, double distance) {
        inspect::near_miss missed{std::string{step}, story_.events.size() - 1, std::move(reason), distance};
        if (attempt != nullptr) return keep_nearest(story_of(attempt).misses, std::move(missed));
        std::vector<std::size_t>& places = unopened_[story_.events.back().key];
        if (places.size() == most_misses) {
            farthest_of(places) = std::move(missed);
        } else {
            places.push_back(story_.unopened.size());
            story_.unopened.push_back(std::move(missed));
        }
    }

    // An attempt that has ended is not ended again when its key's attempts are dropped.
    void end(const void* attempt, inspect::ending how) {
        const auto found = pending_.find(attempt);
        if (found == pending_.end()) return;
        inspect::attempt_story& told = story_.attempts[found->second.story];
        told.end = how;
        told.ended = now_;
        told.ended_by = cause_;
        if (how != inspect::ending::matched) add_unfinished(told, found->second.taken);
        std::ranges::sort(told.bound, {},
                          [](const inspect::bound_event& each) { return std::tie(each.event, each.step); });
        pending_.erase(found);
    }

private:
    static constexpr std::size_t most_misses = 3;

    struct notes {
        std::size_t story = 0;
        std::vector<std::size_t> taken{};
        std::map<std::string_view, std::size_t> named{};
    };

    struct stamp_note {
        timestamp stamp;
        bool is_first;  // no earlier event has that stamp
    };

    // A copy is known by its type and stamp, and is printed only if those leave a doubt.
    template <class Latest>
    Latest find_original(const Latest& from, const Latest& end, const bound_events& held, std::size_t at) const {
        const timestamp stamp = held.stamp_at(held.first, at);
        std::string text;
        return std::find_if(from, end, [&](std::size_t event) {
            if (stamps_[event].stamp != stamp || story_.events[event].type != held.type) return false;
            if (stamps_[event].is_first) return true;
            if (text.empty()) text = held.text_at(held.first, at);
            return story_.events[event].text == text;
        });
    }

    inspect::near_miss& farthest_of(const std::vector<std::size_t>& places) {
        return story_
            .unopened[std::ranges::max(places, {}, [&](std::size_t at) { return story_.unopened[at].distance; })];
    }

    inspect::attempt_story& story_of(const void* attempt) { return story_.attempts[pending_.at(attempt).story]; }

    static void keep_nearest(std::vector<inspect::near_miss>& misses, inspect::near_miss missed) {
        const auto place = std::ranges::upper_bound(misses, missed.distance, {}, &inspect::near_miss::distance);
        misses.insert(place, std::move(missed));
        if (misses.size() > most_misses) misses.pop_back();
    }

    static void add_unfinished(inspect::attempt_story& told, const std::vector<std::size_t>& taken) {
        std::size_t after = 0;
        for (const inspect::bound_event& each : told.bound) after = std::max(after, each.event + 1);
        for (const std::size_t event : taken) {
            if (event >= after) told.bound.push_back({"(unfinished)", event});
        }
    }

    inspect::rule_story& story_;
    std::vector<stamp_note> stamps_;  // one for each event
    timestamp latest_stamp_ = dawn;
    std::unordered_map<const void*, notes> pending_;
    std::unordered_map<std::string, std::vector<std::size_t>> unopened_;  // places in the story's, by key
    timestamp now_;
    std::optional<std::size_t> cause_;
};

}  // namespace vigil::detail
