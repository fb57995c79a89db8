// The general way to run a pattern: an attempt per opening event, moved by the inputs that its indexes let through.
#pragma once

#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>
#include <vigil/engine/attempt_store.hpp>
#include <vigil/engine/reports.hpp>
#include <vigil/engine/standing.hpp>

namespace vigil::detail {

// One attempt's look at one input.
template <class Rule>
struct turn : rule_host<Rule> {
    arrival_number number;
    std::uint64_t passed_bits;
    bool allowed_to_bind = true;
    bool split_requested = false;
    bool resuming_split = false;

    template <class Step>
    static constexpr bool has_screened =
        has<typename plan<Rule>::screened, Step> && plan<Rule>::template is_unique<Step>;

    template <class Step>
    bool passed() const {
        return (passed_bits & plan<Rule>::template bit_of<Step>) != 0;
    }

    arrival_number arrival() const { return number; }
    bool may_bind() const { return Rule::policy != overlap::oldest_first || allowed_to_bind; }
    void request_split() { split_requested = true; }
    bool is_split() const { return resuming_split; }
};

// One that Opens nothing only runs the attempts that it adopts.
template <class Rule, bool Opens = true>
class attempt_matcher {
    using rule_plan = plan<Rule>;
    using store = attempt_store<Rule>;
    using attempt = typename store::attempt;
    using partition = typename store::partition;
    using key = typename keying_of<Rule>::key;

    static constexpr overlap policy = Rule::policy;
    static constexpr std::uint64_t everything = ~std::uint64_t{0};

public:
    explicit attempt_matcher(running_rule<Rule>& running)
        : running_(running), store_(running.root(), running.space.pool) {}

    template <class Event>
    VIGIL_INLINE void on_event(const Event& event, engine_core& core) {
        const std::uint64_t passed = screen(event, core);
        if (passed == 0) return;
        if constexpr (rule_plan::template is_broadcast<Event>) {
            candidates<attempt> found{crowd_};
            store_.find_waiting(event, passed, store_.partitions().vacant(), nullptr, {running_, core, nullptr}, found);
            advance_across_keys(event, passed, found, core);
        } else {
            running_.with_key(event, core,
                              [&](coded<key> owner) VIGIL_INLINED { on_keyed(event, passed, owner, core); });
        }
    }

    VIGIL_INLINE void on_instant(engine_core& core) {
        candidates<attempt> found{crowd_};
        store_.find_due(core.now, found);
        if constexpr (listener_bits<instant> != 0) {
            running_.for_each_changed([&](coded<key> owner, const auto&) VIGIL_INLINED {
                store_.find_waiting(instant{}, everything, store_.partitions().find(owner), &owner,
                                    {running_, core, nullptr}, found);
            });
        }
        advance_across_keys(instant{}, everything, found, core);
        if constexpr (opener_bits<instant> != 0) {
            if (!opens<instant>(everything)) return;
            running_.for_each_changed([&](coded<key> owner, const auto& rank) VIGIL_INLINED {
                rank.attend(sweep::watches, core.shard);
                advance(instant{}, everything, owner, &store_.partitions().find(owner), candidates<attempt>{crowd_},
                        core);
            });
        }
    }

    bool misses_cache() { return store_.partitions().size() > 4 * cached_rows; }

    template <sight Sight, class Event>
    VIGIL_INLINE void foresee([[maybe_unused]] std::uint64_t code) {
        if constexpr (rule_plan::can_wait) store_.partitions().template foresee<Sight>(code);
    }

    VIGIL_INLINE timestamp next_due() const { return store_.next_due(); }
    std::size_t pending(timestamp) const { return store_.size(); }
    std::size_t keys(timestamp) { return store_.partitions().size(); }
    bool has_key(coded<key> owner, timestamp) {
        return !store_.partitions().is_vacant(store_.partitions().find(owner));
    }
    std::size_t bytes() { return store_.bytes(); }
    static void tidy(timestamp) {}

    // Calls visit(attempt, its key), oldest first, for one key or for all.
    void for_each_attempt(const key* owner, const auto& visit) {
        const auto with_key = [&](attempt& each) { visit(each, store_.partitions().key_of(*each.home)); };
        if constexpr (rule_plan::is_traced) {
            if (owner != nullptr) return store::for_each_in(store_.partitions().find({*owner}), with_key);
        }
        crowd room;  // a callback may ask while crowd_ is in use
        candidates<attempt> found{room};
        store_.find_all(found);
        found.for_each(with_key);
    }

    void end_key(coded<key> owner, engine_core& core) {
        candidates<attempt> found{crowd_};
        store::find_in(store_.partitions().find(owner), found);
        end_each(found, sweep::none, core);
    }

    void end_all(engine_core& core) {
        candidates<attempt> found{crowd_};
        store_.find_all(found);
        end_each(found, sweep::all_attempts, core);
    }

    // The rule has taken other values, and a replacement has new observers too.
    void adapt([[maybe_unused]] revision how, engine_core& core) {
        for_each_attempt(nullptr, [&](attempt& each, const key& owner) {
            turn<Rule> now{{running_, core, &owner}, arrivals_, everything};
            if constexpr (rule_plan::is_traced) {
                if (how == revision::replacement)
                    running_.tell([&](auto& observer) { observer.on_restored(each, now); });
            }
            store_.template file<false>(each, *each.home, agenda_of(each, now), core);
        });
    }

    void list_pending(engine_core& core, std::vector<pending_attempt>& list) {
        for_each_attempt(nullptr,
                         [&](attempt& each, const key& owner) { list.push_back(as_pending(each, owner, core)); });
    }

    void reserve(std::size_t attempts, std::size_t keys) {
        if constexpr (rule_plan::can_wait) {
            store_.reserve(attempts, keys);
            crowd_.reserve(attempts);
            if (policy == overlap::skip_past_match) matched_.reserve(keys);
        }
    }

    // Oldest first. An attempt's timer and indexes follow from its state.
    void persist(auto& archive, engine_core& core) {
        if (archive.restoring()) drop_all();
        archive.greatest(arrivals_);
        std::uint64_t keys = store_.partitions().size();
        archive.greatest(keys);
        if (archive.restoring()) store_.expect(archive.rows_ahead() / archive.share().count, keys);
        arrival_number opened = 0;  // of the row before
        const auto each_row = [&](const auto& put) {
            for_each_attempt(nullptr, [&](attempt& each, const key& owner) { put(each.mark.rank(), owner, each); });
        };
        const auto add = [&](coded<key> owner) -> attempt& {
            attempt& added = store_.create(0);
            store_.admit(added, store_.partitions().find_or_insert(owner));
            return added;
        };
        archive.template rows<key>(each_row, add, [&](attempt& each) {
            each.persist(archive, opened);
            if (archive.restoring()) resume(each, core);
        });
    }

protected:
    // Tests, once for all attempts, the terms of each step that read only the event.
    template <class Event>
    VIGIL_INLINE std::uint64_t screen(const Event& event, engine_core& core) const {
        std::uint64_t passed = 0;
        for_each_type<typename rule_plan::screened>([&]<class Step>() VIGIL_INLINED {
            if constexpr (std::is_same_v<input_of<Step>, Event>) {
                bool fits = !rule_plan::template is_unique<Step>;
                if constexpr (rule_plan::template is_unique<Step>) {
                    core.guard(running_.space.name, [&]() VIGIL_INLINED {
                        fits = passes_screen(find_node<Step>(running_.root()), event, core.now);
                    });
                }
                passed |= fits ? rule_plan::template bit_of<Step> : 0;
            }
        });
        return passed;
    }

    // Where most events move nothing, the work is kept out of line, so that the test for that stays small.
    template <class Event>
    VIGIL_INLINE void on_keyed(const Event& event, std::uint64_t passed, coded<key> owner, engine_core& core) {
        constexpr bool looks_up =
            rule_plan::can_wait && (opener_bits<Event> != 0 || store::template needs_partition_for<Event>);
        partition& home = looks_up ? store_.partitions().find(owner) : store_.partitions().vacant();
        if constexpr (opener_bits<Event> == 0 && store::template is_gated_for<Event>) {
            if (store_.may_have_waiting(event, home, core.now)) [[unlikely]]
                look_up_out_of_line(detached(event), passed, detached(owner.key), home, core);
        } else {
            look_up(event, passed, owner, home, core);
        }
    }

    // As the youngest attempt.
    void adopt(const auto& given, coded<key> owner, engine_core& core) {
        attempt& added = store_.create(++arrivals_);
        added.state = given.state;
        added.bound = given.bound;
        added.mark = given.mark;
        store_.admit(added, store_.partitions().find_or_insert(owner));
        resume(added, core);
    }

    void report_failure(auto& failed, outcome heard, turn<Rule>& now) {
        if constexpr (rule_plan::splits) {
            if (failed.family.has_split) return;
        }
        if (!heard.reported()) return;
        running_.report_failure(failed.bound, now.core, now.key(), heard.why(), standing_of(failed, now).step);
    }

    pending_attempt as_pending(auto& each, const key& owner, engine_core& core) const {
        using names = typename Rule::pattern_type::binds;
        std::size_t done = 0;
        for_each_type<names>(
            [&]<class Binding> { done += slot_of<typename Binding::name>(each.bound).arrival() != 0 ? 1U : 0U; });
        const standing stands = standing_of(each, rule_host<Rule>{running_, core, &owner});
        return {running_.space.name,
                key_text(owner),
                std::string{stands.step},
                done,
                size_of<names>,
                if_ever(stands.due),
                std::string{running_.space.instance}};
    }

private:
    void drop_all() {
        for_each_attempt(nullptr, [&](attempt& each, const key&) {
            partition& home = *each.home;
            drop(each);
            if (home.count == 0) store_.partitions().erase(home);
        });
    }

    void resume(attempt& restored, engine_core& core) {
        arrivals_ = std::max(arrivals_, restored.opened);
        if constexpr (rule_plan::splits) {
            if (restored.family.split != age{}.split) restored.family.split = ++splits_;
        }
        turn<Rule> now{{running_, core, &store_.partitions().key_of(*restored.home)}, arrivals_, everything};
        if constexpr (rule_plan::is_traced) running_.tell([&](auto& observer) { observer.on_restored(restored, now); });
        store_.template file<true>(restored, *restored.home, agenda_of(restored, now), core);
    }

    void end_each(const candidates<attempt>& found, sweep pass, engine_core& core) {
        found.for_each([&](attempt& ended) {
            if (pass != sweep::none) ended.mark.attend(pass, core.shard);
            partition& home = *ended.home;
            turn<Rule> now{{running_, core, &store_.partitions().key_of(home)}, arrivals_, everything};
            running_.tell([&](auto& observer) { observer.on_moved(ended, outcome::failure(cause::ended), now); });
            if constexpr (rule_plan::hears_failures) report_failure(ended, outcome::failure(cause::ended), now);
            store_.remove(ended);
            if (home.count == 0) store_.partitions().erase(home);
        });
    }

    template <class Input>
    static constexpr std::uint64_t opener_bits =
        Opens ? rule_plan::template bits_for<typename rule_plan::openers, Input> : 0;

    template <class Input>
    static constexpr std::uint64_t listener_bits = rule_plan::template bits_for<typename rule_plan::listeners, Input>;

    // Whether a fresh attempt is worth trying.
    template <class Input>
    VIGIL_INLINE bool opens(std::uint64_t passed) const {
        if constexpr (rule_plan::opens_on_turning) {
            if (!running_.watches.has_any_turned_true()) return false;
        }
        return (passed & opener_bits<Input>) != 0;
    }

    template <class Input>
    static constexpr bool takes_turns = policy == overlap::oldest_first && store::template is_queue_for<Input>;

    [[gnu::noinline]] void look_up_out_of_line(const auto& event, std::uint64_t passed, const key& owner,
                                               partition& home, engine_core& core) {
        look_up(event, passed, {owner, home.code}, home, core);
    }

    template <class Event>
    VIGIL_INLINE void look_up(const Event& event, std::uint64_t passed, coded<key> owner, partition& home,
                              engine_core& core) {
        candidates<attempt> found{crowd_};
        if constexpr (!takes_turns<Event>) {
            store_.find_waiting(event, passed, home, &owner, {running_, core, nullptr}, found);
            if (found.empty() && !opens<Event>(passed)) return;
        }
        advance(event, passed, owner, &home, found, core);
    }

    // One key's attempts see the input, and then a fresh one does.
    template <class Input>
    VIGIL_INLINE void advance(const Input& input, std::uint64_t passed, coded<key> owner, partition* home,
                              const candidates<attempt>& found, engine_core& core) {
        const arrival_number arrival = ++arrivals_;
        const auto show = [&](attempt& waiting) VIGIL_INLINED {
            turn<Rule> now{{running_, core, &owner.key}, arrival, passed};
            home = waiting.home;
            return move(waiting, input, now).bound();
        };
        if constexpr (takes_turns<Input>) {
            if ((passed & listener_bits<Input>) != 0) store_.template offer_in_turn<Input>(*home, show);
        } else if constexpr (!is_instant<Input> && listener_bits<Input> != 0) {
            found.for_each(show);
        }
        if constexpr (opener_bits<Input> != 0) {
            turn<Rule> now{{running_, core, &owner.key}, arrival, passed};
            if (opens<Input>(passed) && may_open(*home) && !running_.has_had_enough(owner.key))
                try_to_open(input, now, owner, home);
        }
        if constexpr (rule_plan::can_wait) {
            if (!drop_matched_keys() && home->count == 0 && !store_.partitions().is_vacant(*home))
                store_.partitions().erase(*home);
        }
    }

    // For a broadcast or an instant.
    template <class Input>
    VIGIL_INLINE void advance_across_keys(const Input& input, std::uint64_t passed, const candidates<attempt>& found,
                                          engine_core& core) {
        const arrival_number arrival = ++arrivals_;
        found.for_each([&](attempt& waiting) VIGIL_INLINED {
            waiting.mark.attend(sweep::attempts, core.shard);
            partition& home = *waiting.home;
            turn<Rule> now{{running_, core, &store_.partitions().key_of(home)}, arrival, passed};
            move(waiting, input, now);
            if (home.count == 0) store_.partitions().erase(home);
        });
        drop_matched_keys();
    }

    VIGIL_INLINE bool is_served(const partition& home) const {
        if constexpr (policy == overlap::all) {
            return false;
        } else {
            return home.served == arrivals_;
        }
    }

    VIGIL_INLINE bool may_open(const partition& home) const {
        return !is_served(home) && (policy != overlap::one_at_a_time || home.count == 0);
    }

    template <class Input>
    VIGIL_INLINE outcome move(attempt& waiting, const Input& input, turn<Rule>& now) {
        if (policy == overlap::skip_past_match && is_served(*waiting.home)) return outcome::waiting();
        if (running_.has_had_enough(now.key())) return outcome::waiting();
        now.allowed_to_bind = !is_served(*waiting.home);
        const outcome heard = running_.root().on_input(waiting.state, input, root_context<false>(waiting.bound, now));
        if constexpr (policy == overlap::oldest_first) {
            if (heard.bound()) waiting.home->served = arrivals_;
        } else if constexpr (policy == overlap::newest_only) {
            if (heard.bound()) waiting.last_bound = arrivals_;
        }
        if constexpr (rule_plan::splits) {
            if (now.split_requested) split(waiting, now);
        }
        if constexpr (rule_plan::is_long) {
            settle_out_of_line(waiting, heard, now);
        } else {
            settle(waiting, heard, now);
        }
        return heard;
    }

    [[gnu::noinline]] void settle_out_of_line(attempt& moved, outcome heard, turn<Rule>& now) {
        settle(moved, heard, now);
    }

    VIGIL_INLINE void settle(attempt& moved, outcome heard, turn<Rule>& now) {
        running_.tell([&](auto& observer) VIGIL_INLINED { observer.on_moved(moved, heard, now); });
        if (heard.pending()) {
            warn(moved, now);
            if (!follows_its_elder(moved))
                return store_.template file<false>(moved, *moved.home, agenda_of(moved, now), now.core);
        } else if (heard.completed()) {
            now.report_match(moved.bound);
            if constexpr (policy == overlap::skip_past_match || policy == overlap::one_at_a_time)
                moved.home->served = arrivals_;
            // Other candidates may point at this key's attempts, so they all stay until the input is done.
            if (policy == overlap::skip_past_match) return matched_.push_back(moved.home);
        } else if constexpr (rule_plan::hears_failures) {
            report_failure(moved, heard, now);
        }
        store_.remove(moved);
    }

    VIGIL_INLINE void warn([[maybe_unused]] attempt& moved, [[maybe_unused]] turn<Rule>& now) {
        if constexpr (rule_plan::warns) {
            reached_names<typename rule_plan::warning_names> reached;
            running_.root().waits(moved.state, reached, root_context<false>(moved.bound, now));
            const std::uint64_t fresh = reached.bits & ~moved.warned;
            moved.warned |= fresh;
            if (fresh != 0) running_.report_warnings(moved.bound, now.core, detached(now.key()), fresh);
        }
    }

    VIGIL_INLINE bool follows_its_elder([[maybe_unused]] attempt& moved) const {
        if constexpr (rule_plan::drops_followers) {
            list_hook& elder = *store::sibling_hook(moved).prior;
            return !moved.home->attempts.is_end(elder) && store::from_sibling(elder).state == moved.state;
        } else {
            return false;
        }
    }

    void split(attempt& original, turn<Rule>& now) {
        original.family.has_split = true;
        attempt& copy = store_.create(original.opened);
        copy.state = original.state;
        copy.bound = original.bound;
        copy.warned = original.warned;
        copy.mark = original.mark;
        copy.family.split = ++splits_;
        now.resuming_split = true;
        const outcome heard = running_.root().on_input(copy.state, instant{}, root_context<false>(copy.bound, now));
        running_.tell([&](auto& observer) { observer.on_split(copy, original); });
        if (heard.pending() && is_full(now.core)) return refuse(copy);
        store_.admit(copy, *original.home);
        settle(copy, heard, now);
    }

    template <class Input>
    VIGIL_INLINE void try_to_open(const Input& input, turn<Rule>& now, coded<key> owner, partition*& home) {
        if constexpr (!rule_plan::can_wait) {
            attempt fresh{arrivals_};
            const outcome heard = open(running_.root(), fresh.state, input, root_context<true>(fresh.bound, now));
            if (!heard.bound() || !heard.completed()) return;
            running_.tell([&](auto& observer) VIGIL_INLINED {
                observer.on_opened(fresh, now);
                observer.on_moved(fresh, outcome::completion(), now);
            });
            now.report_match(fresh.bound);
        } else {
            if (!could_open(input, now)) return;
            attempt& fresh = store_.create(arrivals_);
            const outcome heard = open(running_.root(), fresh.state, input, root_context<true>(fresh.bound, now));
            if (!heard.bound()) return store_.discard(fresh);
            fresh.mark.stamp(now.core.shard);
            running_.tell([&](auto& observer) VIGIL_INLINED { observer.on_opened(fresh, now); });
            if constexpr (policy == overlap::newest_only) {
                store::for_each_in(*home, [&](attempt& older) VIGIL_INLINED {
                    if (older.last_bound != arrivals_) drop(older);
                });
            }
            if (heard.completed()) {
                admit(fresh, owner, home);
                return settle(fresh, outcome::completion(), now);
            }
            const auto wanted = agenda_of(fresh, now);
            if (is_full(now.core)) return refuse(fresh);
            running_.tell([&](auto& observer) VIGIL_INLINED { observer.on_moved(fresh, outcome::waiting(), now); });
            admit(fresh, owner, home);
            if (follows_its_elder(fresh)) return store_.remove(fresh);
            store_.template file<true>(fresh, *home, wanted, now.core);
            warn(fresh, now);
        }
    }

    // An opening step that reads views gets past the screen every time, and asking it costs less than making an
    // attempt.
    template <class Input>
    VIGIL_INLINE bool could_open([[maybe_unused]] const Input& input,
                                 [[maybe_unused]] const rule_host<Rule>& host) const {
        using step = front_of<typename rule_plan::openers>;
        if constexpr (size_of<typename rule_plan::openers> == 1 && rule_plan::template is_testable_alone<step> &&
                      size_of<typename rule_plan::template place_of<step>::layers::all> == 0) {
            frame<types<>> unbound;
            return store_.template may_fit<step>(input, unbound, host);
        } else {
            return true;
        }
    }

    VIGIL_INLINE void admit(attempt& fresh, coded<key> owner, partition*& home) {
        if (store_.partitions().is_vacant(*home)) home = &store_.partitions().insert(owner);
        store_.admit(fresh, *home);
    }

    VIGIL_INLINE auto agenda_of(attempt& moved, turn<Rule>& now) const {
        return store_.agenda_of(moved, root_context<false>(moved.bound, now));
    }

    VIGIL_INLINE void drop(attempt& unwanted) {
        running_.tell([&](auto& observer) VIGIL_INLINED { observer.on_dropped(unwanted); });
        store_.remove(unwanted);
    }

    void refuse(attempt& unopened) {
        running_.tell([&](auto& observer) { observer.on_refused(&unopened); });
        store_.discard(unopened);
    }

    VIGIL_INLINE bool is_full(engine_core& core) const {
        if (store_.size() < running_.rule.most_pending) [[likely]]
            return false;
        running_.report_limit(core);
        return true;
    }

    VIGIL_INLINE bool drop_matched_keys() {
        if constexpr (policy == overlap::skip_past_match) {
            for (partition* home : matched_) {
                store::for_each_in(*home, [&](attempt& dropped) VIGIL_INLINED { drop(dropped); });
                store_.partitions().erase(*home);
            }
            if (!matched_.empty()) return matched_.clear(), true;
        }
        return false;
    }

    running_rule<Rule>& running_;
    store store_;
    crowd crowd_;
    std::vector<partition*> matched_;
    arrival_number arrivals_ = 0;
    std::uint64_t splits_ = 0;
};

}  // namespace vigil::detail
