// Runs a rule whose attempts wait for one thing, such as a reply or its deadline.
//
// Most of those end young, and in the order in which they opened. So they start on a ring, where they need no timer,
// no index and no row for their key. The few that outlast the ring are handed to the general matcher. Those are all
// older than any on the ring, so they see each input first.
#pragma once

#include <vigil/engine/attempt_matcher.hpp>
#include <vigil/engine/nursery.hpp>

namespace vigil::detail {

template <class Rule>
consteval bool suits_nursery() {
    using rule_plan = plan<Rule>;
    if constexpr (rule_plan::waits_once && rule_plan::can_wait && Rule::policy == overlap::all &&
                  size_of<typename Rule::broadcast_types> == 0 && !rule_plan::follows_attempts &&
                  !rule_plan::has_lifecycle && !rule_plan::is_stoppable) {
        return index_plan<Rule>::has_only_lists && std::is_trivially_destructible_v<typename keying_of<Rule>::key> &&
               std::is_trivially_destructible_v<typename rule_plan::kept_frame>;
    } else {
        return false;
    }
}

template <class Rule>
class nursery_matcher : attempt_matcher<Rule, false> {
    using elders = attempt_matcher<Rule, false>;
    using rule_plan = plan<Rule>;
    using key = typename keying_of<Rule>::key;

    struct attempt {
        attempt() {}  // NOLINT(*-equals-default): opening sets it up

        typename rule_plan::kept_frame bound;
        [[no_unique_address]] state_of<typename Rule::pattern_type> state;
        [[no_unique_address]] rank_mark<is_spread<Rule>> mark;
    };
    using member = typename nursery<key, attempt>::member;
    using spot = typename nursery<key, attempt>::spot;

public:
    explicit nursery_matcher(running_rule<Rule>& running)
        : elders(running), running_(running), young_(running.space.pool) {}

    template <class Event>
    VIGIL_INLINE void on_event(const Event& event, engine_core& core) {
        const std::uint64_t passed = this->screen(event, core);
        if (passed == 0) return;
        const bool opens = (passed & rule_plan::template bits_for<typename rule_plan::openers, Event>) != 0;
        const bool is_heard = (passed & rule_plan::template bits_for<typename rule_plan::listeners, Event>) != 0;
        running_.with_key(event, core, [&](coded<key> owner) VIGIL_INLINED {
            if (opens) young_.make_room([this, &core](member& oldest) { hand_over(oldest, core); });
            if (is_heard && has_elders()) [[unlikely]]
                show_elders(detached(event), passed, detached(owner.key), core);

            turn<Rule> now{{running_, core, &owner.key}, ending, passed};
            spot at = young_.find(owner);
            if (is_heard && at.newest != nullptr) {
                if (young_.has_several(at)) [[unlikely]] {
                    show_several(detached(event), passed, detached(owner.key), core);
                    at = young_.find(owner);
                } else if (ends(*at.newest, event, now)) {
                    young_.remove_only(at);
                }
            }
            if (opens) young_.add(at, owner.key, [&](member& fresh) VIGIL_INLINED { return open(fresh, event, now); });
        });
    }

    VIGIL_INLINE void on_instant(engine_core& core) {
        if (has_elders()) [[unlikely]]
            show_elders(core);
        for (member* first = young_.oldest(); first != nullptr && due_of(*first) <= core.now; first = young_.oldest()) {
            first->mark.attend(sweep::attempts, core.shard);
            turn<Rule> now{{running_, core, &first->key}, ending, 0};
            ends(*first, instant{}, now);
            young_.remove_oldest();
        }
    }

    VIGIL_INLINE timestamp next_due() {
        const member* const first = young_.oldest();
        const timestamp due = first != nullptr ? due_of(*first) : never;
        return has_elders() ? sooner(due, elders::next_due()) : due;
    }

    using elders::foresee;
    using elders::misses_cache;
    using elders::tidy;

    std::size_t pending(timestamp now) const { return elders::pending(now) + young_.size(); }
    std::size_t bytes() { return elders::bytes() + young_.bytes(); }

    bool has_key(coded<key> owner, timestamp now) {
        return young_.find(owner).newest != nullptr || elders::has_key(owner, now);
    }

    std::size_t keys(timestamp) {
        return this->count_keys_with(
            [&](const auto& note) { young_.for_each([&](const member& each) { note(each.key); }); });
    }

    void list_pending(engine_core& core, std::vector<pending_attempt>& list) {
        elders::list_pending(core, list);
        young_.for_each([&](member& each) { list.push_back(this->as_pending(each, each.key, core)); });
    }

    void reserve(std::size_t attempts, std::size_t keys) {
        elders::reserve(attempts, keys);
        young_.reserve(attempts);
    }

    // What is rare is left to the general matcher. None of it happens inside a callback.
    void end_all(engine_core& core) { with_all(core).end_all(core); }
    void adapt(revision how, engine_core& core) { with_all(core).adapt(how, core); }
    void persist(auto& archive, engine_core& core) { with_all(core).persist(archive, core); }

private:
    // An attempt binds two events at most, so they need no counter.
    static constexpr arrival_number opening = 1;
    static constexpr arrival_number ending = 2;

    VIGIL_INLINE timestamp due_of(const member& waiting) const {
        standing found;
        nothing<> no_host;
        running_.root().waits(waiting.state, found, root_context<false>(waiting.bound, no_host));
        return found.due;
    }

    VIGIL_INLINE bool has_elders() const { return elders::pending({}) != 0; }

    void hand_over(member& oldest, engine_core& core) { this->adopt(oldest, {oldest.key}, core); }

    elders& with_all(engine_core& core) {
        for (; member* const first = young_.oldest(); young_.remove_oldest()) hand_over(*first, core);
        return *this;
    }

    [[gnu::noinline]] void show_elders(engine_core& core) { elders::on_instant(core); }
    [[gnu::noinline]] void show_elders(const auto& event, std::uint64_t passed, const key& owner, engine_core& core) {
        this->on_keyed(event, passed, {owner}, core);
    }

    [[gnu::noinline]] void show_several(const auto& event, std::uint64_t passed, const key& owner, engine_core& core) {
        turn<Rule> now{{running_, core, &owner}, ending, passed};
        young_.remove_if(young_.find({owner}), [&](member& each) VIGIL_INLINED { return ends(each, event, now); });
    }

    VIGIL_INLINE bool ends(member& waiting, const auto& input, turn<Rule>& now) {
        const outcome heard = running_.root().on_input(waiting.state, input, root_context<false>(waiting.bound, now));
        if (heard.pending()) return false;
        running_.tell([&](auto& observer) VIGIL_INLINED { observer.on_moved(waiting, heard, now); });
        if (heard.completed()) {
            now.report_completion(waiting.bound, input);
        } else if constexpr (rule_plan::hears_failures) {
            this->report_failure(waiting, heard, now);
        }
        return true;
    }

    // Returns whether the attempt is kept.
    VIGIL_INLINE bool open(member& fresh, const auto& event, turn<Rule>& now) {
        now.number = opening;
        if (!detail::open(running_.root(), fresh.state, event, root_context<true>(fresh.bound, now)).bound())
            return false;
        fresh.mark.stamp(now.core.shard);
        running_.tell([&](auto& observer) VIGIL_INLINED { observer.on_opened(fresh, now); });
        if (this->is_refused(fresh, pending({}), now.core)) return false;
        now.core.wake_by(due_of(fresh));
        return true;
    }

    running_rule<Rule>& running_;
    nursery<key, attempt> young_;
};

}  // namespace vigil::detail
