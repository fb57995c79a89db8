// What sharded_engine[part] gives the host. Each call first runs the events that were pushed before it.
#pragma once

#include <cstddef>
#include <string>
#include <vector>
#include <vigil/live/shards/instance_slice.hpp>

namespace vigil::live::detail {

template <class Runner>
Runner& runner_in(const crew::seated& seat) {
    return *static_cast<Runner*>(seat.runner.runner_if(&core::type_token<Runner>));
}

// For a part that is whole: `->` reaches the methods of its own handle.
template <class Part>
class whole_handle {
    struct arrow {
        typename Part::handle inner;

        typename Part::handle* operator->() { return &inner; }
    };

public:
    whole_handle(crew& team, std::size_t part) : crew_(&team), part_(part) {}

    arrow operator->() const {
        const crew::seated seat = crew_->visit(part_, 0);
        return {{runner_in<core::runner_of<Part>>(seat), seat.core}};
    }

private:
    crew* crew_;
    std::size_t part_;
};

// It has the methods of a scenario's handle in one engine.
template <class Scenario>
class spread_handle {
    using values = typename Scenario::parameters;
    using runner = typename instance_slice<Scenario>::runner;

public:
    spread_handle(crew& team, std::size_t part) : crew_(&team), part_(part) {}

    void create(const std::string& name, const values& parameters = {}) const {
        ask(instance_action::create, name, parameters);
    }
    void edit(const std::string& name, const values& parameters) const { ask(instance_action::edit, name, parameters); }
    void remove(const std::string& name) const { ask(instance_action::remove, name, {}); }

    std::size_t size() const { return book().size(); }
    bool contains(const std::string& name) const { return book().find(name).has_value(); }
    const values& parameters(const std::string& name) const { return share_with(name).parameters(name); }
    const typename Scenario::state& state(const std::string& name) const { return share_with(name).state(name); }
    std::vector<std::string> names() const { return book().names(); }

    void for_each(auto&& visit) const {
        for (const std::string& name : names()) visit(name, parameters(name), state(name));
    }

private:
    const instance_book& book() const { return runner_in<runner>(crew_->visit(part_, 0)).book(); }

    typename Scenario::handle share_with(const std::string& name) const {
        const crew::seated seat = crew_->visit(part_, book().find(name).value_or(0));
        return {runner_in<runner>(seat), seat.core};
    }

    void ask(instance_action action, const std::string& name, const values& parameters) const {
        if (crew_->is_engaged()) {
            core::engine_core& running = crew_->core_of_callback();
            const std::string& scenario = crew_->placements()[part_].part;
            return running.post(instance_command<values>{running.now, action, name, parameters, scenario});
        }
        const crew::seated seat = crew_->visit(part_, book().share_for(name, &parameters));
        seat.core.note_change_by_hand();
        runner_in<runner>(seat).insist(action, name, parameters, seat.core);
        seat.core.conclude();
    }

    crew* crew_;
    std::size_t part_;
};

}  // namespace vigil::live::detail
