// What one input does to one attempt, under the rule's policy: it opens, moves, splits, matches or fails.
#pragma once

#include <cstdint>
#include <vector>
#include <vigil/engine/attempt_keeper.hpp>

namespace vigil::detail {

template <class Rule>
class attempt_mover : public attempt_keeper<Rule> {
    using rule_plan = plan<Rule>;
    using store = attempt_store<Rule>;
    using attempt = typename store::attempt;
    using partition = typename store::partition;
    using key = typename keying_of<Rule>::key;

    static constexpr overlap policy = Rule::policy;

public:
    using attempt_keeper<Rule>::attempt_keeper;

    void reserve(std::size_t attempts, std::size_t keys) {
        if constexpr (rule_plan::can_wait) {
            this->store_.reserve(attempts, keys);
            this->crowd_.reserve(attempts);
            if (policy == overlap::skip_past_match) matched_.reserve(keys);
        }
    }

protected:
    VIGIL_INLINE bool may_open(const partition& home) const {
        return !is_served(home) && (policy != overlap::one_at_a_time || home.count == 0);
    }

    template <class Input>
    VIGIL_INLINE outcome move(attempt& waiting, const Input& input, turn<Rule>& now) {
        partition& home = this->store_.home_of(waiting);
        if (policy == overlap::skip_past_match && is_served(home)) return outcome::waiting();
        if (this->running_.has_had_enough(now.key())) return outcome::waiting();
        now.allowed_to_bind = !is_served(home);
        const outcome heard =
            this->running_.root().on_input(waiting.state, input, root_context<false>(waiting.bound, now));
        if constexpr (policy == overlap::oldest_first) {
            if (heard.bound()) home.served = this->arrivals_;
        } else if constexpr (policy == overlap::newest_only) {
            if (heard.bound()) waiting.last_bound = this->arrivals_;
        }
        if constexpr (rule_plan::splits) {
            if (now.split_requested) split(waiting, now);
        }
        settle(waiting, heard, input, now);
        return heard;
    }

    template <class Input>
    VIGIL_INLINE void try_to_open(const Input& input, turn<Rule>& now, [[maybe_unused]] coded<key> owner,
                                  [[maybe_unused]] partition*& home) {
        if constexpr (!rule_plan::can_wait) {
            attempt fresh;
            const outcome heard = open(this->running_.root(), fresh.state, input, root_context<true>(fresh.bound, now));
            if (!heard.bound() || !heard.completed()) return;
            this->running_.tell([&](auto& observer) VIGIL_INLINED {
                observer.on_opened(fresh, now);
                observer.on_moved(fresh, outcome::completion(), now);
            });
            now.report_match(fresh.bound);
        } else {
            if (!could_open(input, now)) return;
            attempt& fresh = this->store_.create();
            const outcome heard = open(this->running_.root(), fresh.state, input, root_context<true>(fresh.bound, now));
            if (!heard.bound()) return this->store_.discard(fresh);
            fresh.mark.stamp(now.core.shard);
            this->running_.tell([&](auto& observer) VIGIL_INLINED { observer.on_opened(fresh, now); });
            if constexpr (policy == overlap::newest_only) {
                store::for_each_in(*home, [&](attempt& older) VIGIL_INLINED {
                    if (older.last_bound != this->arrivals_) this->drop(older);
                });
            }
            if (heard.completed()) {
                admit(fresh, owner, home);
                return settle(fresh, outcome::completion(), input, now);
            }
            const auto wanted = this->agenda_of(fresh, now);
            if (this->is_refused(fresh, this->store_.size(), now.core)) return this->store_.discard(fresh);
            this->running_.tell([&](auto& observer)
                                    VIGIL_INLINED { observer.on_moved(fresh, outcome::waiting(), now); });
            admit(fresh, owner, home);
            if (follows_its_elder(fresh)) return this->store_.remove(fresh);
            this->store_.template file<true>(fresh, owner.code, wanted, now.core);
            warn(fresh, now);
        }
    }

    // Returns whether there were any.
    VIGIL_INLINE bool drop_matched_keys() {
        if constexpr (policy == overlap::skip_past_match) {
            for (partition* home : matched_) {
                store::for_each_in(*home, [&](attempt& dropped) VIGIL_INLINED { this->drop(dropped); });
                this->store_.release(*home);
            }
            if (!matched_.empty()) return matched_.clear(), true;
        }
        return false;
    }

private:
    VIGIL_INLINE bool is_served([[maybe_unused]] const partition& home) const {
        if constexpr (policy == overlap::all) {
            return false;
        } else {
            return home.served == this->arrivals_;
        }
    }

    VIGIL_INLINE void settle(attempt& moved, outcome heard, const auto& input, turn<Rule>& now) {
        this->running_.tell([&](auto& observer) VIGIL_INLINED { observer.on_moved(moved, heard, now); });
        if (heard.completed()) now.report_completion(moved.bound, input);
        if constexpr (rule_plan::is_long) {
            keep_or_end_out_of_line(moved, heard, now);
        } else {
            keep_or_end(moved, heard, now);
        }
    }

    [[gnu::noinline]] void keep_or_end_out_of_line(attempt& moved, outcome heard, turn<Rule>& now) {
        keep_or_end(moved, heard, now);
    }

    VIGIL_INLINE void keep_or_end(attempt& moved, outcome heard, turn<Rule>& now) {
        if (heard.pending()) {
            warn(moved, now);
            if (!follows_its_elder(moved)) return this->refile(moved, now);
        } else if (heard.completed()) {
            if constexpr (policy == overlap::skip_past_match || policy == overlap::one_at_a_time)
                moved.home->served = this->arrivals_;
            // Other candidates may point at this key's attempts, so they all stay until the input is done.
            if constexpr (policy == overlap::skip_past_match) return matched_.push_back(moved.home);
        } else if constexpr (rule_plan::hears_failures) {
            this->report_failure(moved, heard, now);
        }
        this->store_.remove(moved);
    }

    VIGIL_INLINE void warn([[maybe_unused]] attempt& moved, [[maybe_unused]] turn<Rule>& now) {
        if constexpr (rule_plan::warns) {
            reached_names<typename rule_plan::warning_names> reached;
            this->running_.root().waits(moved.state, reached, root_context<false>(moved.bound, now));
            const std::uint64_t fresh = reached.bits & ~moved.warned;
            moved.warned |= fresh;
            if (fresh != 0) this->running_.report_warnings(moved.bound, now.core, detached(now.key()), fresh);
        }
    }

    VIGIL_INLINE static bool follows_its_elder([[maybe_unused]] attempt& moved) {
        if constexpr (rule_plan::drops_followers) {
            const attempt* const elder = store::elder_of(moved);
            return elder != nullptr && elder->state == moved.state;
        } else {
            return false;
        }
    }

    void split(attempt& original, turn<Rule>& now) {
        original.family.has_split = true;
        attempt& copy = this->store_.create();
        copy.state = original.state;
        copy.bound = original.bound;
        copy.warned = original.warned;
        copy.mark = original.mark;
        copy.family.split = ++this->splits_;
        now.resuming_split = true;
        const outcome heard =
            this->running_.root().on_input(copy.state, instant{}, root_context<false>(copy.bound, now));
        this->running_.tell([&](auto& observer) { observer.on_split(copy, original); });
        if (heard.pending() && this->is_refused(copy, this->store_.size(), now.core)) return this->store_.discard(copy);
        this->store_.admit(copy, original.opened, {now.key(), this->store_.key_code_of(original)},
                           this->store_.home_of(original));
        settle(copy, heard, instant{}, now);
    }

    // An opening step that reads views gets past the screen every time, and asking it costs less than making an
    // attempt.
    template <class Input>
    VIGIL_INLINE static bool could_open([[maybe_unused]] const Input& input,
                                        [[maybe_unused]] const rule_host<Rule>& host) {
        using step = front_of<typename rule_plan::openers>;
        if constexpr (size_of<typename rule_plan::openers> == 1 && rule_plan::template is_testable_alone<step> &&
                      size_of<typename rule_plan::template place_of<step>::layers::all> == 0) {
            frame<types<>> unbound;
            return may_fit<step>(input, unbound, host);
        } else {
            return true;
        }
    }

    VIGIL_INLINE void admit(attempt& fresh, coded<key> owner, partition*& home) {
        this->store_.admit(fresh, this->arrivals_, owner, *home);
        home = &this->store_.home_of(fresh);
    }

    std::vector<partition*> matched_;
};

}  // namespace vigil::detail
