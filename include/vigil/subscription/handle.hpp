// detector[hub]: the calls that subscribers and the host make to a running broker, from outside or from any callback.
#pragma once

#include <cstddef>
#include <exception>
#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>
#include <vigil/rule/actions.hpp>
#include <vigil/subscription/instance.hpp>
#include <vigil/subscription/runner.hpp>

namespace vigil {

// It is two pointers, and lasts as long as the broker is in its engine.
template <class... Events>
class broker_handle {
    using subscription = detail::pubsub::subscription;

public:
    using notice = vigil::notice<Events...>;

    broker_handle(detail::pubsub::broker_runner<Events...>& runner, detail::engine_core& core)
        : runner_(&runner), core_(&core) {}

    // The delivery is a callback that takes a notice, or a mailbox. Throws `error` if anything cannot be right.
    template <class Type, class Delivery>
    subscription_id subscribe(interest<Type> wanted, const lease& given, Delivery delivery) const {
        detail::pubsub::selection chosen = std::move(wanted).template among<Events...>();
        const auto covered = chosen.check<detail::pubsub::published_facts>(runner_->sources());
        detail::pubsub::refuse_if(detail::pubsub::problem_with(ranking_of(delivery), covered));
        return open(std::move(chosen), given, std::move(delivery)).id;
    }

    // Creates an instance, whose matches the subscriber gets, and which is removed when the subscription is over.
    template <class Scenario, class Delivery>
    subscription_id subscribe(const instance_interest<Scenario>& wanted, const lease& given, Delivery delivery) const {
        static_assert(detail::pubsub::has_action<typename Scenario::parts, detail::pubsub::publish_action<Events...>>,
                      "no rule of this scenario publishes to this broker: add with_action(publish_to(broker)) to one.");
        std::vector<rank_criterion> ranking = ranking_of(delivery);
        subscription& added = open({}, given, std::move(delivery));
        const subscription_id id = added.id;
        runner_->await_instance(added, wanted.ask_to_create(runner_->instance_name(id), std::move(ranking), *core_));
        if (!core_->busy()) insist_on_instance(id);
        return id;
    }

    subscription_status status(subscription_id id) const {
        const subscription* const found = runner_->find(id, core_->now);
        if (found == nullptr) return {};
        const auto& box = found->box;
        return {
            found->state,          found->due != detail::dawn ? detail::if_ever(found->due) : std::nullopt,
            found->notices,        box ? box->lost() : 0,
            box ? box->size() : 0, found->instance && !found->instance->rules.expired() ? found->instance->name : "",
            found->awaits_callback};
    }

    // The new lease replaces the old. Throws `error` if the subscription is over.
    void renew(subscription_id id, const lease& given) const {
        subscription& found = known(id);
        if (found.state != subscription_state::active) refuse(id, "is over, so it cannot be renewed: subscribe again");
        check(given);
        core_->note_change_by_hand();
        runner_->renew(found, given, *core_);
    }

    // The subscriber's way out: its callback is not called again, and its mailbox goes. Returns whether it was known.
    bool unsubscribe(subscription_id id) const {
        subscription* const found = runner_->find(id, core_->now);
        if (found == nullptr) return false;
        runner_->unsubscribe(*found, *core_);
        conclude();
        return true;
    }

    // The host's way: the subscriber gets a last notice with the reason. Returns whether it was active.
    bool end(subscription_id id, std::string reason = {}) const {
        subscription* const found = runner_->find(id, core_->now);
        if (found == nullptr || found->state != subscription_state::active) return false;
        runner_->end(*found, subscription_state::ended, std::move(reason), *core_);
        conclude();
        return true;
    }

    void end_all(const std::string& reason = {}) const {
        for (const auto& each : runner_->all_active())
            runner_->end(*each.to, subscription_state::ended, reason, *core_);
        conclude();
    }

    // The active ones, oldest first.
    std::vector<subscription_id> subscriptions() const {
        std::vector<subscription_id> ids;
        for (const auto& each : runner_->all_active()) ids.push_back(each.id);
        return ids;
    }

    // Those that were restored without their callbacks, oldest first. They hold their notices meanwhile.
    std::vector<subscription_id> unattached() const { return runner_->unattached(core_->now); }

    // Gives one of those a callback, which is called at once with what has waited. Throws `error` for any other.
    template <class Function>
    void attach(subscription_id id, Function function) const {
        subscription& found = known(id);
        if (!found.awaits_callback) refuse(id, "is not waiting for a callback: attach only those in unattached()");
        runner_->attach(found, erased(std::move(function)), *core_);
        conclude();
    }

    // The best notice that waits, if any does. Throws `error` if the subscription is unknown or has no mailbox.
    [[nodiscard]] std::optional<notice> pull(subscription_id id) const {
        std::optional<notice> pulled = runner_->pull(with_mailbox(id), core_->now);
        if (pulled) core_->note_change_by_hand();
        return pulled;
    }

    [[nodiscard]] std::vector<notice> pull(subscription_id id, std::size_t most) const {
        subscription& from = with_mailbox(id);
        std::vector<notice> pulled;
        pulled.reserve(std::min(most, from.box->size()));
        while (pulled.size() < most) {
            std::optional<notice> next = runner_->pull(from, core_->now);
            if (!next) break;
            pulled.push_back(std::move(*next));
        }
        if (!pulled.empty()) core_->note_change_by_hand();
        return pulled;
    }

private:
    void conclude() const {
        core_->note_change_by_hand();
        runner_->settle(*core_);
        core_->conclude();
    }

    [[noreturn, gnu::cold, gnu::noinline]] static void refuse(subscription_id id, std::string_view problem) {
        detail::pubsub::refuse(fmt::format("subscription {} {}", id, problem));
    }

    VIGIL_INLINE subscription& known(subscription_id id) const {
        subscription* const found = runner_->find(id, core_->now);
        if (found == nullptr) [[unlikely]]
            refuse(id, "is unknown: it never was, was unsubscribed, or is long over");
        return *found;
    }

    VIGIL_INLINE subscription& with_mailbox(subscription_id id) const {
        subscription& found = known(id);
        if (!found.box) [[unlikely]]
            refuse(id, "has a callback, so there is nothing to pull");
        return found;
    }

    void check(const lease& given) const {
        if (given.span ? given.span->count() <= 0 : given.end <= core_->now)
            detail::pubsub::refuse("a lease needs a positive duration, or an end that is later than the engine's time");
    }

    static std::vector<rank_criterion> ranking_of(const mailbox& box) { return box.ranking; }
    static std::vector<rank_criterion> ranking_of(const auto& /*callback*/) { return {}; }

    subscription& open(detail::pubsub::selection chosen, const lease& given, mailbox box) const {
        check(given);
        detail::pubsub::check_limits(box);
        subscription& added = runner_->open(std::move(chosen), given, *core_);
        runner_->give_mailbox(added, std::move(box));
        return added;
    }

    template <class Function>
    subscription& open(detail::pubsub::selection chosen, const lease& given, Function function) const {
        check(given);
        auto callback = erased(std::move(function));
        subscription& added = runner_->open(std::move(chosen), given, *core_);
        added.callback = std::move(callback);
        return added;
    }

    template <class Function>
    static decltype(subscription::callback) erased(Function function) {
        static_assert(
            detail::takes<Function, notice>,
            "subscribe needs a mailbox{}, or a callable that takes the notice: write [](const auto& n) { ... }.");
        if constexpr (std::is_pointer_v<Function> || detail::is_kind<Function, std::function>) {
            if (!function) detail::pubsub::refuse("a subscription's callback cannot be empty");
        }
        return [held = detail::callback{std::move(function)}](const void* told, detail::engine_core& core) mutable {
            held.call(core, *static_cast<const notice*>(told));
        };
    }

    // If anything throws, the caller never learns the number, so the subscription must not stay.
    void insist_on_instance(subscription_id id) const {
        std::exception_ptr thrown;
        const auto create = [&] {
            core_->conclude();
            const subscription* const added = runner_->find(id, core_->now);
            if (added != nullptr && added->instance)
                detail::pubsub::refuse_if(runner_->problem_with_instance(*added->instance));
        };
        detail::attempt_to(create, [&] { thrown = std::current_exception(); });
        if (!thrown) return;
        unsubscribe(id);
        std::rethrow_exception(thrown);
    }

    detail::pubsub::broker_runner<Events...>* runner_;
    detail::engine_core* core_;
};

}  // namespace vigil
