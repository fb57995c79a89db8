// The pending attempts of one rule, each filed under its key, its next deadline and every step at which it waits.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vigil/core/key_table.hpp>
#include <vigil/engine/age_queue.hpp>
#include <vigil/engine/candidates.hpp>
#include <vigil/engine/indexes.hpp>
#include <vigil/engine/running_rule.hpp>
#include <vigil/engine/timer_queue.hpp>

namespace vigil::detail {

template <class Rule, class Listeners = typename plan<Rule>::listeners>
class attempt_store;

template <class Rule, class... Steps>
class attempt_store<Rule, types<Steps...>> {
    using rule_plan = plan<Rule>;
    using pattern_type = typename Rule::pattern_type;
    using key = typename keying_of<Rule>::key;

    template <class Step>
    using chosen_index = typename decltype(choose_index<Step, rule_plan::template is_unique<Step>>())::type;

    template <class Step>
    static constexpr bool is_listed = std::is_same_v<chosen_index<Step>, list_index>;

    template <class Step>
    static constexpr bool is_queued = Rule::policy == overlap::oldest_first && is_listed<Step>;

    template <class Step>
    using index_of = std::conditional_t<is_queued<Step>, queue_index, chosen_index<Step>>;

    // A broadcast has no key, so the attempts that wait for one are filed together.
    template <class Step>
    static constexpr bool is_shared = rule_plan::template is_broadcast<input_of<Step>>;

    template <class Step, bool Present>
    using local_part = tagged<Step, only_if<Present, typename index_of<Step>::local>>;

    static constexpr bool has_timers = rule_plan::timers != 0;

    // An attempt that has ended is kept for the memory that its events own.
    static constexpr bool reuses_attempts = frame<typename pattern_type::binds>::keeps_memory;

    // Only a trace, or a lifecycle or policy that drops a key's attempts, needs to list them.
    static constexpr bool has_siblings = rule_plan::is_traced || rule_plan::has_lifecycle ||
                                         Rule::policy == overlap::skip_past_match ||
                                         Rule::policy == overlap::newest_only;

    struct waiting_lists : local_part<Steps, !is_shared<Steps>>... {
        std::uint32_t count = 0;
        [[no_unique_address]] only_if<has_siblings, hook_list> attempts;                       // oldest first
        [[no_unique_address]] only_if<Rule::policy != overlap::all, arrival_number> served{};  // by this input
    };
    using table = key_table<key, waiting_lists>;

public:
    using partition = typename table::row;

    struct attempt : tagged<partition, only_if<has_siblings, list_hook>>,
                     tagged<timestamp, only_if<has_timers, timer_hook>>,
                     tagged<Steps, typename index_of<Steps>::hook>... {
        explicit attempt(arrival_number arrival) : opened(arrival) {}

        partition* home = nullptr;  // until it is admitted
        arrival_number opened;
        [[no_unique_address]] state_of<pattern_type> state;
        frame<typename pattern_type::binds> bound;

        struct lineage {
            std::uint64_t split = age{}.split;
            bool has_split = false;
        };
        [[no_unique_address]] only_if<rule_plan::splits, lineage> family;
        [[no_unique_address]] rank_mark<is_spread<Rule>> mark;
        [[no_unique_address]] only_if<Rule::policy == overlap::newest_only, arrival_number> last_bound{};
        [[no_unique_address]] only_if<rule_plan::warns, std::uint64_t> warned{};  // a bit for each warning name

        // As if it were new, for one that is filed nowhere.
        void reset() {
            home = nullptr;
            if constexpr (has_timers) this->due = never;
            remake(state);
            bound.reset();
            family = {};
            mark = {};
            last_bound = {};
            warned = {};
        }

        age rank() const {
            if constexpr (rule_plan::splits) {
                return {opened, family.split};
            } else {
                return {opened, 0};
            }
        }

        // Its age is its place among the saved attempts. `opened_before` is that of the one before it.
        void persist(auto& archive, arrival_number& opened_before) {
            bool is_next_of_kin = false;
            if constexpr (rule_plan::splits) {
                bool is_original = family.split == age{}.split;
                is_next_of_kin = opened == opened_before;
                archive(is_next_of_kin, is_original, family.has_split);
                if (archive.restoring() && !is_original) family.split = 0;
            }
            if (archive.restoring()) opened = opened_before + (is_next_of_kin ? 0 : 1);
            opened_before = opened;
            archive(mark, bound, state, warned);
        }
    };

    static constexpr bool has_indexes = !(is_listed<Steps> && ...);

    // Whether the attempts that hear Input are all on one list, and can only bind it.
    template <class Input>
    static constexpr bool is_queue_for =
        (0 + ... + int{std::is_same_v<input_of<Steps>, Input>}) == 1 && !rule_plan::template is_broadcast<Input> &&
        ((!std::is_same_v<input_of<Steps>, Input> ||
          (is_listed<Steps> && rule_plan::template is_unique<Steps> && !has<typename rule_plan::guards, Steps>)) &&
         ...);

    template <class Input>
    static constexpr bool needs_partition_for =
        ((std::is_same_v<input_of<Steps>, Input> && index_of<Steps>::reads_partition) || ...);

    // Whether Input is heard through a threshold, which most events fall short of, and by nothing outside the
    // partition.
    template <class Input>
    static constexpr bool is_gated_for =
        ((std::is_same_v<input_of<Steps>, Input> && !is_listed<Steps>) || ...) &&
        !((std::is_same_v<input_of<Steps>, Input> && index_of<Steps>::finds_other_keys) || ...);

    attempt_store(const pattern_type& root, block_pool& pool) : root_(root), pool_(pool) {}

    std::size_t size() const { return size_; }
    std::size_t bytes() { return attempts_.bytes() + (partitions_.bytes() + ... + index<Steps>().bytes()); }
    table& partitions() { return partitions_; }

    static attempt& from_sibling(list_hook& hook) { return owner_of<attempt, partition>(hook); }
    static list_hook& sibling_hook(attempt& member) { return static_cast<tagged<partition, list_hook>&>(member); }

    // `visit` may remove the attempt that it is given.
    static void for_each_in(partition& home, const auto& visit) {
        home.attempts.for_each([&](list_hook& hook) { visit(from_sibling(hook)); });
    }

    static void find_in(partition& home, candidates<attempt>& found) {
        for_each_in(home, [&](attempt& each) { found.add(each); });
    }

    // Slow.
    void find_all(candidates<attempt>& found) const {
        if constexpr (has_siblings) {
            partitions_.for_each([&](partition& home) { find_in(home, found); });
        } else if (size_ != 0) {
            attempts_.for_each([&](attempt& each) {
                if (each.home != nullptr) found.add(each);
            });
        }
    }

    // A created attempt is either discarded, or admitted and later removed.
    VIGIL_INLINE attempt& create(arrival_number arrival) {
        if constexpr (reuses_attempts) {
            if (!spares_.empty()) [[likely]] {
                attempt& spare = *spares_.back();
                spares_.pop_back();
                spare.opened = arrival;
                return spare;
            }
        }
        return attempts_.create(arrival);
    }

    VIGIL_INLINE void discard(attempt& unwanted) {
        if constexpr (reuses_attempts) {
            unwanted.reset();
            spares_.append(pool_, &unwanted);
        } else {
            attempts_.destroy(unwanted);
        }
    }

    VIGIL_INLINE void admit(attempt& opened, partition& home) {
        opened.home = &home;
        if constexpr (has_siblings) home.attempts.push_back(sibling_hook(opened));
        ++home.count;
        ++size_;
    }

    VIGIL_INLINE void remove(attempt& ended) {
        ((hook<Steps>(ended).linked() ? index<Steps>().erase(hook<Steps>(ended), local<Steps>(*ended.home)) : void()),
         ...);
        if constexpr (has_timers) timers_.cancel(ended);
        if constexpr (has_siblings) sibling_hook(ended).unlink();
        --ended.home->count;
        --size_;
        discard(ended);
    }

    // Asks the pattern what the attempt now waits for.
    VIGIL_INLINE auto agenda_of(const attempt& moved, const auto& cx) const {
        agenda wanted;
        root_.waits(moved.state, wanted, cx);
        return wanted;
    }

    // Moves the attempt only where its agenda has changed. One that is Fresh is known to be filed nowhere yet.
    template <bool Fresh>
    VIGIL_INLINE void file(attempt& moved, partition& home, [[maybe_unused]] const auto& wanted, engine_core& core) {
        (file_under<Steps, Fresh>(moved, home, static_cast<const entry_cell<Steps>&>(wanted).entry), ...);
        if constexpr (has_timers) {
            if (!Fresh && moved.due == wanted.due) return;
            if (!Fresh) timers_.cancel(moved);
            timers_.set(moved, wanted.due, pool_);
            core.wake_by(wanted.due);
        }
    }

    // Adds the attempts that an input may move. `passed` has a bit for each step that the input alone does not rule
    // out.
    template <class Input>
    VIGIL_INLINE void find_waiting(const Input& input, std::uint64_t passed, partition& home, const coded<key>* owner,
                                   const rule_host<Rule>& host, candidates<attempt>& found) {
        for_each_type<types<Steps...>>([&]<class Step>() VIGIL_INLINED {
            if constexpr (std::is_same_v<input_of<Step>, Input>) {
                if ((passed & rule_plan::template bit_of<Step>) != 0) find_at<Step>(input, home, owner, host, found);
            }
        });
    }

    // With no index, most attempts on a list will not fit, and asking here is much cheaper than moving them.
    // What throws here throws again when the attempt is moved, and is reported then.
    template <class Step>
    VIGIL_INLINE bool may_fit(const input_of<Step>& input, auto& bound, const rule_host<Rule>& asking) const {
        const auto cx = root_context<false>(bound, asking).template at<typename rule_plan::template place_of<Step>>();
        bool fits = true;
        quietly([&]() VIGIL_INLINED {
            fits = terms_hold<false>(find_node<Step>(root_).condition,
                                     cx.reading_of(candidate<typename Step::name>{input}));
        });
        return fits;
    }

    // A quick test for a gated input. What throws here throws again in find_waiting, which reports it.
    template <class Input>
    VIGIL_INLINE bool may_have_waiting(const Input& input, partition& home, [[maybe_unused]] timestamp now) {
        bool found = false;
        for_each_type<types<Steps...>>([&]<class Step>() VIGIL_INLINED {
            if constexpr (std::is_same_v<input_of<Step>, Input> && is_listed<Step>) {
                found = found || !local<Step>(home).empty();
            } else if constexpr (std::is_same_v<input_of<Step>, Input>) {
                const auto test = [&]() VIGIL_INLINED {
                    found = found || index_of<Step>::reaches_any(local<Step>(home), find_node<Step>(root_), input, now);
                };
                attempt_to(test, [&]() VIGIL_INLINED { found = true; });
            }
        });
        return found;
    }

    // Offers the attempts on the one list that hears Input, oldest first, until `offer` returns true.
    template <class Input>
    VIGIL_INLINE void offer_in_turn(partition& home, const auto& offer) {
        for_each_type<types<Steps...>>([&]<class Step>() VIGIL_INLINED {
            if constexpr (std::is_same_v<input_of<Step>, Input>) {
                local<Step>(home).offer_in_turn(age_at<Step>, [&](age_queue::hook& member) VIGIL_INLINED {
                    return offer(owner_of<attempt, Step>(member));
                });
            }
        });
    }

    VIGIL_INLINE void find_due([[maybe_unused]] timestamp now, [[maybe_unused]] candidates<attempt>& found) const {
        if constexpr (has_timers) {
            timers_.for_each_due(now,
                                 [&](timer_hook& timer) VIGIL_INLINED { found.add(static_cast<attempt&>(timer)); });
        }
    }

    VIGIL_INLINE timestamp next_due() const {
        if constexpr (has_timers) {
            return timers_.next_due();
        } else {
            return never;
        }
    }

    // For an empty store that is about to be restored, so that its hash tables are built once.
    void expect(std::size_t attempts, std::size_t keys) {
        partitions_.reserve_buckets(std::min(keys, attempts));
        ((index_of<Steps>::finds_other_keys ? index<Steps>().reserve(attempts, pool_) : void()), ...);
        if constexpr (has_timers) timers_.start_over();
    }

    void reserve(std::size_t attempts, std::size_t keys) {
        attempts_.reserve(attempts + 1);  // one more is being tried
        if constexpr (reuses_attempts) spares_.reserve(pool_, attempts + 1);
        partitions_.reserve(keys);
        if constexpr (has_timers) timers_.reserve(pool_, attempts);
        (index<Steps>().reserve(attempts, pool_), ...);
    }

private:
    template <class Step>
    struct entry_cell {
        std::optional<typename index_of<Step>::entry> entry;
    };

    struct agenda : entry_cell<Steps>... {
        timestamp due = never;

        VIGIL_INLINE void wake_at(timestamp deadline) { due = sooner(due, deadline); }

        template <class Step>
        VIGIL_INLINE void listen([[maybe_unused]] const Step& step, [[maybe_unused]] const auto& cx) {
            if constexpr (has<types<Steps...>, Step>) index_of<Step>::ask(entry_cell<Step>::entry, step, cx);
        }
    };

    struct rule_wide : tagged<Steps, index_of<Steps>>... {};
    struct shared_lists : local_part<Steps, is_shared<Steps>>... {};

    template <class Step>
    VIGIL_INLINE index_of<Step>& index() {
        return static_cast<tagged<Step, index_of<Step>>&>(indexes_);
    }

    template <class Step>
    VIGIL_INLINE static typename index_of<Step>::hook& hook(attempt& member) {
        return static_cast<tagged<Step, typename index_of<Step>::hook>&>(member);
    }

    template <class Step>
    VIGIL_INLINE typename index_of<Step>::local& local([[maybe_unused]] partition& home) {
        if constexpr (is_shared<Step>) {
            return static_cast<local_part<Step, true>&>(shared_);
        } else {
            return static_cast<local_part<Step, true>&>(home);
        }
    }

    template <class Step, bool Fresh>
    VIGIL_INLINE void file_under(attempt& moved, partition& home, const auto& wanted) {
        const std::uint64_t code = is_shared<Step> ? 0 : home.code;
        if (!Fresh && hook<Step>(moved).linked()) {
            if (wanted && index<Step>().is_filed_as(hook<Step>(moved), local<Step>(home), *wanted, code)) return;
            index<Step>().erase(hook<Step>(moved), local<Step>(home));
        }
        if (!wanted) return;
        if constexpr (is_queued<Step>) {
            local<Step>(home).insert(hook<Step>(moved), age_at<Step>, pool_);
        } else {
            index<Step>().insert(hook<Step>(moved), local<Step>(home), *wanted, code, pool_);
        }
    }

    template <class Step>
    static constexpr auto age_at = [](age_queue::hook& member) { return owner_of<attempt, Step>(member).opened; };

    template <class Step>
    VIGIL_INLINE void find_at(const input_of<Step>& input, partition& home, const coded<key>* owner,
                              const rule_host<Rule>& host, candidates<attempt>& found) {
        const auto visit = [&](typename index_of<Step>::hook& member) VIGIL_INLINED {
            attempt& waiting = owner_of<attempt, Step>(member);
            if constexpr (index_of<Step>::finds_other_keys && !is_shared<Step>) {
                if (!same_value(table::key_of(*waiting.home), owner->key)) return;
            }
            if constexpr (is_listed<Step> && rule_plan::template is_testable_alone<Step>) {
                if (!may_fit<Step>(input, waiting.bound, {host.running, host.core, &table::key_of(*waiting.home)}))
                    return;
            }
            found.add(waiting);
        };
        if constexpr (is_listed<Step>) {
            local<Step>(home).for_each(visit);
        } else {
            index<Step>().find(local<Step>(home), is_shared<Step> ? 0 : owner->code, find_node<Step>(root_), input,
                               host, visit);
        }
    }

    const pattern_type& root_;
    block_pool& pool_;
    std::size_t size_ = 0;
    object_pool<attempt> attempts_;
    [[no_unique_address]] only_if<reuses_attempts, buffer<attempt*>> spares_;
    table partitions_;
    rule_wide indexes_;
    shared_lists shared_;
    [[no_unique_address]] only_if<has_timers, timer_queue<std::min<std::size_t>(rule_plan::timers, 8)>> timers_;
};

}  // namespace vigil::detail
