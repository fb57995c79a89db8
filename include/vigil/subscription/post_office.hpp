// What a broker does that needs no event type: it opens and ends subscriptions, and delivers to them.
//
// A callback may call anything here. So the recipients are listed before the first is called, a subscription that is
// dropped meanwhile is erased afterwards, and last notices wait until no callback of this broker is running.
#pragma once

#include <algorithm>
#include <charconv>
#include <chrono>
#include <cstddef>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>
#include <vigil/engine/part.hpp>
#include <vigil/subscription/book.hpp>
#include <vigil/subscription/match_marks.hpp>

namespace vigil::detail::pubsub {

struct keepsakes;

class post_office : public runner_base {
public:
    post_office(const post_office&) = delete;
    post_office& operator=(const post_office&) = delete;

    const std::string& name() const { return space.name; }
    timestamp next_due() const { return book.next_due(); }
    void silence() { silenced_ = true; }
    std::size_t keys(timestamp) const { return book.active(); }
    std::span<const source* const> sources() const { return book.sources(); }
    std::vector<recipient> all_active() const { return book.all_active(); }

    void tidy(timestamp now) {
        if (calling_ != 0) return;
        while (subscription* const oldest = book.longest_over()) {
            if (!is_forgotten(*oldest, now)) break;
            erase(*oldest);
        }
    }

    subscription* find(subscription_id id, timestamp now) const {
        subscription* const found = book.find_any(id);
        return found != nullptr && !is_shut_ && !is_forgotten(*found, now) ? found : nullptr;
    }

    std::vector<subscription_id> unattached(timestamp now) const {
        std::vector<subscription_id> ids;
        for (const subscription* each : book.all()) {
            if (each->awaits_callback && !is_forgotten(*each, now)) ids.push_back(each->id);
        }
        std::ranges::sort(ids);
        return ids;
    }

    void give_mailbox(subscription& to, mailbox wanted) {
        to.box = std::make_unique<notice_queue>(std::move(wanted), space.pool);
    }
    void renew(subscription& leased, const lease& given, engine_core& core) { book.set_lease(leased, given, core); }

    void end(subscription& ended, subscription_state how, std::string reason, engine_core& core) {
        close(ended, how, core);
        if (!reason.empty()) ended.reason = boxed{std::move(reason)};
        ended.owes_last_notice = true;
        if (ended.callback) owed_.push_back(&ended);
        if (ended.awaits_callback && how == subscription_state::expired && ended.box->size() != 0) {
            core.fail(error_kind::unexpected, name(),
                      fmt::format("subscription {} has expired with {} notices that nobody has had, since it was "
                                  "restored without its callback; call attach before it is forgotten",
                                  ended.id, ended.box->size()));
        }
        unsettled_ = true;
    }

    void unsubscribe(subscription& dropped, engine_core& core) {
        if (dropped.state == subscription_state::active) close(dropped, subscription_state::ended, core);
        book.forget(dropped);
        if (dropped.callback) owed_.push_back(&dropped);
        unsettled_ = true;
    }

    // The scenario takes its commands as events, so the instance comes once the engine has taken its backlog.
    void await_instance(subscription& owner, leased_instance asked) {
        owner.instance = std::make_unique<leased_instance>(std::move(asked));
        awaiting_.push_back(owner.id);
    }

    std::string instance_name(subscription_id id) const { return fmt::format("{}/{}", name(), id); }

    // For a rule of the running instance to keep. Null unless it was made for a subscription.
    std::shared_ptr<const subscription_id> owner_of_instance(engine_core& core) const {
        const std::string_view instance = *core.instance;
        std::uint64_t number = 0;
        std::from_chars(instance.data() + (instance.rfind('/') + 1), instance.data() + instance.size(), number);
        const subscription* const owner = book.find_any(subscription_id{number});
        if (owner == nullptr || !owner->instance || owner->instance->name != instance) return nullptr;
        std::shared_ptr<const subscription_id> token = owner->instance->rules.lock();
        if (!token) owner->instance->rules = token = std::make_shared<const subscription_id>(owner->id);
        if (const auto& settling = core.listed.shared<settling_scenario>({}); settling.name != nullptr) {
            owner->instance->scenario = *settling.name;
            owner->instance->ask_to_remove = settling.ask_to_remove;
        }
        owner->instance->has_started = true;
        return token;
    }

    std::string problem_with_instance(const leased_instance& asked) const {
        if (asked.has_started) return problem_with(asked.ranking, rule_sources());
        return fmt::format(
            "the scenario \"{}\" made no instance that publishes to the broker \"{}\": it is not in "
            "this engine, or it refused",
            asked.scenario, name());
    }

    // The last step of whatever may have ended a subscription.
    VIGIL_INLINE void settle(engine_core& core) {
        if (unsettled_ && calling_ == 0) [[unlikely]]
            give_last_notices(core);
    }

    VIGIL_INLINE void release(held_notice& held) {
        if (--held.holders != 0) return;
        marks.forget(held);
        discard(held);
    }

protected:
    post_office(std::string name, std::chrono::nanoseconds memory, const lodging& home)
        : space(std::move(name), home), memory_(memory) {}
    ~post_office() = default;

    virtual void discard(held_notice& held) = 0;
    virtual void tell_of_end(const subscription& ended, engine_core& core) = 0;

    VIGIL_INLINE void check_instances(engine_core& core) {
        if (!awaiting_.empty() && core.waiting.empty()) [[unlikely]]
            end_those_without_instances(core);
    }

    void expire_leases(engine_core& core) {
        if (next_due() > core.now) return;
        book.for_each_due(core.now, [&](subscription& due) { add_recipient(due); });
        put_in_order(0);
        for (const recipient& each : recipients) end(*each.to, subscription_state::expired, {}, core);
        recipients.clear();
        settle(core);
    }

    VIGIL_INLINE void add_recipient(subscription& to) { recipients.append(space.pool, recipient{to.id, &to}); }

    // Most events are for one subscriber or none. Several are the last of `recipients`, after those of any delivery
    // that is under way.
    struct delivery_list {
        subscription* first = nullptr;
        std::uint32_t size = 0;
    };

    VIGIL_INLINE void add_to(delivery_list& listed, subscription& to) {
        if (listed.size++ == 0) {
            listed.first = &to;
            return;
        }
        if (listed.size == 2) add_recipient(*listed.first);
        add_recipient(to);
    }

    VIGIL_INLINE delivery_list list_recipients(const channel& of, const subject& tested) {
        delivery_list listed;
        of.index.for_each_passed(
            tested, [&](const filing& each) VIGIL_INLINED { add_to(listed, *static_cast<subscription*>(each.owner)); });
        return listed;
    }

    // `address` gives the notice for a subscriber's callback. `hold` stores it, when a mailbox first needs that.
    VIGIL_INLINE void deliver(delivery_list listed, const source& from, const subject& contents, engine_core& core,
                              const auto& address, const auto& hold) {
        held_notice* held = nullptr;
        const auto tell = [&](subscription& to) VIGIL_INLINED {
            if (to.due <= core.now) return;  // it is over, or is about to hear that it has expired
            ++to.notices;
            if (!to.box) return call(core, [&]() VIGIL_INLINED { to.callback(address(to.id), core); });
            core.guard(name(), [&]() VIGIL_INLINED {
                if (held == nullptr) held = &hold();
                to.box->full() ? overflow(to, {*held, contents, from}, core) : to.box->add({*held, contents, from});
            });
        };
        if (listed.size == 1) {
            tell(*listed.first);
        } else {
            const std::uint32_t first = recipients.size() - listed.size;
            put_in_order(first);
            for (std::uint32_t i = first; i < recipients.size(); ++i) tell(*recipients[i].to);
            recipients.truncate(first);
        }
        if (held != nullptr) release(*held);
    }

    VIGIL_INLINE void call(engine_core& core, const auto& callback) {
        if (!silenced_) run(core, callback);
    }

    // A callback may own a guard that unsubscribes, so it is destroyed while the broker can still answer that.
    void shut() {
        is_shut_ = true;
        for (const recipient& each : all_active()) each.to->callback = nullptr;
    }

    workspace space;  // first, because everything else draws on its pool
    subscription_book book{space.pool};
    match_marks marks;
    buffer<recipient> recipients;

private:
    template <class Archive>
    friend class saved_subscriptions;

    void erase(subscription& over) {
        while (over.box && over.box->size() != 0) release(over.box->take());
        book.erase(over);
    }

    VIGIL_INLINE void run(engine_core& core, const auto& callback) {
        const acting_scope scope{core, space.name};
        ++calling_;
        attempt_to(callback, [&] { core.note_exception(error_kind::callback_threw, space.name); });
        --calling_;
    }

    bool is_forgotten(const subscription& each, timestamp now) const {
        if (each.state == subscription_state::active) return false;
        return each.state == subscription_state::unknown || later_by(each.due, memory_) <= now;
    }

    // Oldest subscription first, and once each however many of its alternatives passed.
    void put_in_order(std::uint32_t first) {
        recipient* const start = recipients.begin() + first;
        const auto is_before = [](const recipient& a, const recipient& b) { return a.id < b.id; };
        if (std::adjacent_find(start, recipients.end(), std::not_fn(is_before)) == recipients.end()) return;
        std::sort(start, recipients.end(), is_before);
        recipients.truncate(static_cast<std::uint32_t>(std::unique(start, recipients.end(), std::not_fn(is_before)) -
                                                       recipients.begin()));
    }

    void close(subscription& closed, subscription_state how, engine_core& core) {
        book.close(closed, how, core.now);
        const std::unique_ptr<leased_instance> own = std::move(closed.instance);
        if (!own || own->ask_to_remove == nullptr) return;
        if (own->has_started ? !own->rules.expired() : !core.waiting.empty())
            own->ask_to_remove(own->scenario, own->name, core);
    }

    std::span<const source* const> rule_sources() const {
        return {std::ranges::find_if(sources(), &source::is_rule), sources().end()};
    }

    [[gnu::noinline]] void end_those_without_instances(engine_core& core) {
        for (const subscription_id id : std::exchange(awaiting_, {})) {
            subscription* const owner = book.find_any(id);
            std::string problem = owner != nullptr && owner->instance ? problem_with_instance(*owner->instance) : "";
            if (!problem.empty()) end(*owner, subscription_state::ended, std::move(problem), core);
        }
        settle(core);
    }

    [[gnu::noinline]] void overflow(subscription& to, const arrival& incoming, engine_core& core) {
        if (held_notice* const dropped = to.box->overflow(incoming)) release(*dropped);
        if (to.box->policy() == when_full::end) end(to, subscription_state::ended, "its mailbox was full", core);
        if (to.box->policy() == when_full::error && to.box->untold_loss() == 1) {
            core.fail(error_kind::overflow, name(),
                      fmt::format("the mailbox of subscription {} is full with {} notices, so new ones are lost; pull "
                                  "sooner, raise its capacity, or choose another when_full",
                                  to.id, to.box->capacity()));
        }
    }

    [[gnu::noinline]] void give_last_notices(engine_core& core) {
        for (std::size_t i = 0; i < owed_.size(); ++i) {  // NOLINT(modernize-loop-convert): a callback may add to it
            subscription& ended = *owed_[i];
            if (ended.state != subscription_state::unknown) call(core, [&] { tell_of_end(ended, core); });
            run(core, [&] { ended.callback = nullptr; });
        }
        owed_.clear();
        unsettled_ = false;
        tidy(core.now);
    }

    std::chrono::nanoseconds memory_;
    bool silenced_ = false;
    bool is_shut_ = false;
    int calling_ = 0;
    bool unsettled_ = false;
    std::vector<subscription*> owed_;  // a last notice, or just the end of a callback, whose destructor may call back
    std::vector<subscription_id> awaiting_;
    std::shared_ptr<keepsakes> kept_;  // during a restore
};

}  // namespace vigil::detail::pubsub
