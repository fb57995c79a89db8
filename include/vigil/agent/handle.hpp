// engine[kind]: the running agents of a kind. A command is the push of its event as of now, so a recording can replay
// it.
#pragma once

#include <cstddef>
#include <utility>
#include <variant>
#include <vigil/agent/runner.hpp>

namespace vigil::detail::agents {

template <class Kind>
class kind_handle {
    using plan_type = typename Kind::plan_type;
    using id = typename plan_type::id;
    using data = typename plan_type::data;

public:
    kind_handle(kind_runner<Kind>& runner, engine_core& core) : runner_(&runner), core_(&core) {}

    void start(data given) const { push_for_this_kind(std::move(given)); }

    template <class Value>
    void reply(const ticket<id, Value>& asked, std::type_identity_t<Value> value) const {
        static_assert(for_type<Value, has<typename plan_type::replies, vigil::reply<id, Value>>>,
                      "no service of this kind answers later with this type: use a ticket that one of them was given.");
        push(asked.answer(std::move(value), core_->now));
    }

    template <class Event>
    void resume(Event event) const {
        static_assert(for_type<Event, has<typename plan_type::waypoints, Event>>,
                      "no state of this kind waits at this type: pass the event that wait_at<Event>() names.");
        push_for_this_kind(std::move(event));
    }

    std::size_t size() const { return runner_->pending(core_->now); }
    bool contains(const id& agent) const { return runner_->life_of(agent) != nullptr; }

    // These are null if there is no such agent, or if it is in another state. They last until the next input.
    const data* data_of(const id& agent) const {
        const auto* const found = runner_->life_of(agent);
        return found != nullptr ? &found->data : nullptr;
    }

    template <class State>
    const State* state_of(const id& agent) const {
        const auto* const found = runner_->life_of(agent);
        const auto* const at =
            found != nullptr ? std::get_if<typename plan_type::template stage_of<State>>(&found->stage) : nullptr;
        return at != nullptr ? &at->state : nullptr;
    }

private:
    // Unlike a reply, the user's own event does not name its kind.
    template <class Event>
    void push_for_this_kind(Event event) const {
        if (runner_->template is_alone_in_taking<Event>()) [[likely]]
            return push(std::move(event));
        core_->fail(error_kind::refused, runner_->name(),
                    fmt::format("a {} was not taken, since it would reach another kind of agent too; give each kind "
                                "a type of its own, or push it to reach them all",
                                short_name<Event>()));
        core_->conclude();
    }

    template <class Event>
    void push(Event&& event) const {
        core_->note_change_by_hand();
        core_->post(std::forward<Event>(event));
        core_->conclude();
    }

    kind_runner<Kind>* runner_;
    engine_core* core_;
};

}  // namespace vigil::detail::agents
