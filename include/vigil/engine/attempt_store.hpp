// The pending attempts of one rule, each filed under its key, its next deadline and every step at which it waits.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vigil/engine/attempt.hpp>
#include <vigil/engine/turn.hpp>

namespace vigil::detail {

template <class Rule>
class attempt_store {
    using rule_plan = plan<Rule>;
    using chosen = index_plan<Rule>;
    using key = typename keying_of<Rule>::key;
    using table = partition_table<Rule>;

    static constexpr bool has_partitions = chosen::has_partitions;
    static constexpr bool has_timers = rule_plan::timers != 0;

    // An attempt that has ended is kept for the memory that its events own.
    static constexpr bool reuses_attempts = rule_plan::kept_frame::keeps_memory;

public:
    using attempt = attempt_of<Rule>;
    using partition = typename table::row;
    using agenda = typename step_indexes<Rule>::agenda;

    explicit attempt_store(running_rule<Rule>& running) : running_(running), pool_(running.space.pool) {}

    std::size_t size() const { return size_; }
    std::size_t bytes() { return attempts_.bytes() + partitions_.bytes() + indexes_.bytes(); }
    table& partitions() { return partitions_; }

    VIGIL_INLINE partition& find_home([[maybe_unused]] coded<key> owner) const {
        if constexpr (has_partitions) {
            return partitions_.find(owner);
        } else {
            return partitions_.vacant();
        }
    }

    VIGIL_INLINE partition& home_of([[maybe_unused]] const attempt& member) const {
        if constexpr (has_partitions) {
            return *member.home;
        } else {
            return partitions_.vacant();
        }
    }

    // A reference lasts as long as the attempt.
    VIGIL_INLINE decltype(auto) key_of(const attempt& member) const {
        if constexpr (has_partitions) {
            return table::key_of(*member.home);
        } else if constexpr (attempt::holds_key) {
            return (member.key);
        } else {
            return running_.keys.of(slot_of<typename chosen::key_holder>(member.bound).latest());
        }
    }

    VIGIL_INLINE std::uint64_t key_code_of(const attempt& member) const {
        if constexpr (has_partitions) {
            return member.home->code;
        } else {
            return code_of(key_of(member));
        }
    }

    // A partition goes with its last attempt, but only once the input is done with it.
    VIGIL_INLINE void release([[maybe_unused]] partition& home) {
        if constexpr (has_partitions) {
            if (home.count == 0 && !partitions_.is_vacant(home)) partitions_.erase(home);
        }
    }

    // A created attempt is either discarded, or admitted and later removed.
    VIGIL_INLINE attempt& create() {
        if constexpr (reuses_attempts) {
            if (!spares_.empty()) [[likely]] {
                attempt& spare = *spares_.back();
                spares_.pop_back();
                return spare;
            }
        }
        return attempts_.create();
    }

    VIGIL_INLINE void discard(attempt& unwanted) {
        if constexpr (reuses_attempts) {
            unwanted.reset();
            spares_.append(pool_, &unwanted);
        } else {
            attempts_.destroy(unwanted);
        }
    }

    // `found` is what find_home gave for the key.
    VIGIL_INLINE void admit(attempt& fresh, arrival_number opened, [[maybe_unused]] coded<key> owner,
                            [[maybe_unused]] partition& found) {
        fresh.opened = opened;
        if constexpr (has_partitions) {
            partition& home = partitions_.is_vacant(found) ? partitions_.insert(owner) : found;
            fresh.home = &home;
            if constexpr (has_siblings<Rule>) home.attempts.push_back(static_cast<sibling_hook&>(fresh));
            ++home.count;
        } else if constexpr (attempt::holds_key) {
            fresh.key = owner.key;
        }
        ++size_;
    }

    VIGIL_INLINE void remove(attempt& ended) {
        indexes_.erase(ended, home_of(ended));
        if constexpr (has_timers) timers_.cancel(ended);
        if constexpr (has_siblings<Rule>) ended.sibling_hook::unlink();
        if constexpr (has_partitions) --ended.home->count;
        --size_;
        discard(ended);
    }

    // One that is Fresh is known to be filed nowhere yet.
    template <bool Fresh>
    VIGIL_INLINE void file(attempt& moved, std::uint64_t key_code, const agenda& wanted,
                           [[maybe_unused]] engine_core& core) {
        indexes_.template file<Fresh>(moved, home_of(moved), wanted, {key_code, moved.opened, pool_});
        if constexpr (has_timers) {
            if (!Fresh && moved.due == wanted.due) return;
            if (!Fresh) timers_.cancel(moved);
            timers_.set(moved, wanted.due, pool_);
            core.wake_by(wanted.due);
        }
    }

    // Adds the attempts that an input may move. `passed` has a bit for each step that the input alone does not rule
    // out. A broadcast has no owner.
    template <class Input>
    VIGIL_INLINE void find_waiting(const Input& input, std::uint64_t passed, partition& home, const coded<key>* owner,
                                   engine_core& core, candidates<attempt>& found) {
        for_each_type<typename chosen::template steps_hearing<Input>>([&]<class Step>() VIGIL_INLINED {
            if ((passed & rule_plan::template bit_of<Step>) == 0) return;
            find_at<Step>(input, home, owner, core, [&](attempt& waiting) VIGIL_INLINED {
                if constexpr (chosen::template is_listed<Step> && rule_plan::template is_testable_alone<Step>) {
                    const key& own = key_of(waiting);
                    if (!may_fit<Step>(input, waiting.bound, rule_host<Rule>{running_, core, &own})) return false;
                }
                return found.add(waiting), false;
            });
        });
    }

    // For an input that takes turns. It goes on until `offer` returns true.
    template <class Input>
    VIGIL_INLINE void offer_in_turn(const Input& input, partition& home, coded<key> owner, engine_core& core,
                                    const auto& offer) {
        find_at<front_of<typename chosen::template steps_hearing<Input>>>(input, home, &owner, core, offer);
    }

    VIGIL_INLINE bool may_have_waiting(const auto& input, partition& home, timestamp now) {
        return indexes_.may_have_waiting(input, home, running_.root(), now);
    }

    VIGIL_INLINE void find_due([[maybe_unused]] timestamp now, [[maybe_unused]] candidates<attempt>& found) const {
        if constexpr (has_timers) {
            timers_.for_each_due(now,
                                 [&](timer_hook& timer) VIGIL_INLINED { found.add(static_cast<attempt&>(timer)); });
        }
    }

    // `visit` may remove the attempt that it is given.
    static void for_each_in(partition& home, const auto& visit) {
        home.attempts.for_each([&](list_hook& hook) { visit(as_sibling(hook)); });
    }

    // The attempt of the same key that opened just before, if there is one.
    VIGIL_INLINE static attempt* elder_of(attempt& member) {
        list_hook& elder = *member.sibling_hook::prior;
        return member.home->attempts.is_end(elder) ? nullptr : &as_sibling(elder);
    }

    // Slow, and in no particular order.
    void for_each(const auto& visit) const {
        if constexpr (has_siblings<Rule>) {
            partitions_.for_each([&](partition& home) { for_each_in(home, visit); });
        } else if (size_ != 0) {
            attempts_.for_each([&](attempt& each) {
                if (each.opened != attempt::not_admitted) visit(each);
            });
        }
    }

    VIGIL_INLINE timestamp next_due() const {
        if constexpr (has_timers) {
            return timers_.next_due();
        } else {
            return never;
        }
    }

    bool misses_cache() const { return (has_partitions ? partitions_.size() : size_) > 4 * cached_rows; }

    template <sight Sight>
    VIGIL_INLINE void foresee(std::uint64_t key_code) {
        if constexpr (has_partitions) {
            partitions_.template foresee<Sight>(key_code);
        } else {
            indexes_.template foresee<Sight>(key_code);
        }
    }

    // An attempt that reaches its deadline has as a rule been left alone for long enough to leave the cache.
    VIGIL_INLINE void foresee_deadlines() const {
        if constexpr (has_timers) {
            timers_.foresee([&]([[maybe_unused]] timer_hook& first) VIGIL_INLINED {
                if constexpr (has_partitions) prefetch(static_cast<attempt&>(first).home);
            });
        }
    }

    // For an empty store that is about to be restored. Its hash tables are built once, and time may go back.
    void expect(std::size_t attempts, std::size_t keys) {
        partitions_.vacant().served = {};  // that input's number may come again
        partitions_.reserve_buckets(std::min(keys, attempts));
        indexes_.reserve_buckets(attempts, pool_);
        if constexpr (has_timers) timers_.start_over();
    }

    void reserve(std::size_t attempts, std::size_t keys) {
        attempts_.reserve(attempts + 1);  // one more is being tried
        if constexpr (reuses_attempts) spares_.reserve(pool_, attempts + 1);
        partitions_.reserve(keys);
        if constexpr (has_timers) timers_.reserve(pool_, attempts);
        indexes_.reserve(attempts, pool_);
    }

private:
    static attempt& as_sibling(list_hook& hook) { return static_cast<attempt&>(static_cast<sibling_hook&>(hook)); }

    template <class Step>
    VIGIL_INLINE void find_at(const input_of<Step>& input, partition& home, const coded<key>* owner, engine_core& core,
                              const auto& visit) {
        constexpr bool is_keyed = !chosen::template is_keyless<Step>;
        constexpr bool code_proves_key = chosen::template is_listed<Step> && exact_code<key>;
        const auto if_own = [&](typename step_indexes<Rule>::hooks& member) VIGIL_INLINED {
            auto& waiting = static_cast<attempt&>(member);
            if constexpr (is_keyed && chosen::template index_of<Step>::finds_other_keys && !code_proves_key) {
                if (!same_value<key>(key_of(waiting), owner->key)) return false;
            }
            return visit(waiting);
        };
        indexes_.template find<Step>(input, home, is_keyed ? owner->code : 0, {running_, core, nullptr}, if_own);
    }

    running_rule<Rule>& running_;
    block_pool& pool_;
    std::size_t size_ = 0;
    object_pool<attempt> attempts_;
    [[no_unique_address]] only_if<reuses_attempts, buffer<attempt*>> spares_;
    table partitions_;
    step_indexes<Rule> indexes_;
    [[no_unique_address]] only_if<has_timers, timer_queue<std::min<std::size_t>(rule_plan::timers, 8)>> timers_;
};

}  // namespace vigil::detail
