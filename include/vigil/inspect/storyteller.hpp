// Writes one rule's part of a trace. Nothing here depends on the rule's type.
#pragma once

#include <algorithm>
#include <cstddef>
#include <map>
#include <span>
#include <string>
#include <tuple>
#include <unordered_map>
#include <utility>
#include <vector>
#include <vigil/inspect/trace.hpp>

namespace vigil::detail {

class storyteller {
public:
    explicit storyteller(inspect::rule_story& story) : story_(story) {}

    // `identity` is the same for an event and its copies.
    void see(inspect::seen_event event, std::string identity) {
        story_.events.push_back(std::move(event));
        identities_.push_back(std::move(identity));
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

    std::size_t named(const void* attempt, std::string_view step) { return pending_.at(attempt).named[step]; }

    // These events, oldest first, are now bound to the step.
    void name(const void* attempt, std::string_view step, std::span<const std::string> identities) {
        notes& kept = pending_.at(attempt);
        std::vector<inspect::bound_event>& bound = story_.attempts[kept.story].bound;
        const std::size_t start = bound.size();
        auto from = kept.taken.rbegin();
        for (std::size_t left = identities.size(); left > 0; --left) {
            from = std::find_if(from, kept.taken.rend(),
                                [&](std::size_t event) { return identities_[event] == identities[left - 1]; });
            if (from == kept.taken.rend()) break;
            bound.push_back({std::string{step}, *from++});
        }
        std::reverse(bound.begin() + static_cast<std::ptrdiff_t>(start), bound.end());
        kept.named[step] += identities.size();
    }

    void wait(const void* attempt, std::string_view step, std::optional<timestamp> deadline) {
        inspect::attempt_story& told = story_of(attempt);
        told.waiting_for = step;
        told.deadline = deadline;
    }

    void miss(const void* attempt, std::string_view step, std::string reason, double distance) {
        keep_nearest(story_of(attempt).misses,
                     {std::string{step}, story_.events.size() - 1, std::move(reason), distance});
    }

    void miss_opening(std::string_view step, std::string reason, double distance) {
        inspect::near_miss missed{std::string{step}, story_.events.size() - 1, std::move(reason), distance};
        std::vector<std::size_t>& places = unopened_[story_.events.back().key];
        if (places.size() < most_misses) {
            places.push_back(story_.unopened.size());
            return story_.unopened.push_back(std::move(missed));
        }
        const auto distance_at = [&](std::size_t place) { return story_.unopened[place].distance; };
        inspect::near_miss& farthest = story_.unopened[std::ranges::max(places, {}, distance_at)];
        if (distance < farthest.distance) farthest = std::move(missed);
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
    std::vector<std::string> identities_;
    std::unordered_map<const void*, notes> pending_;
    std::unordered_map<std::string, std::vector<std::size_t>> unopened_;  // places in the story's, by key
    timestamp now_;
    std::optional<std::size_t> cause_;
};

}  // namespace vigil::detail
