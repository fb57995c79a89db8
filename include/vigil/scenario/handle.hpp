// What engine[scenario] gives the host: the scenario's instances, to create, edit, read and remove.
#pragma once

#include <cstddef>
#include <string>
#include <vector>
#include <vigil/scenario/running_scenario.hpp>

namespace vigil::detail {

// A call that is refused throws `error` and changes nothing. One from a callback is put off, as a pushed event is.
template <class Scenario>
class scenario_handle {
    using values = typename Scenario::parameters;

public:
    scenario_handle(running_scenario<Scenario>& running, engine_core& core) : running_(&running), core_(&core) {}

    void create(const std::string& name, const values& parameters = {}) const {
        ask(instance_action::create, name, parameters);
    }
    void edit(const std::string& name, const values& parameters) const { ask(instance_action::edit, name, parameters); }
    void remove(const std::string& name) const { ask(instance_action::remove, name, {}); }

    std::size_t size() const { return running_->instances().size(); }
    bool contains(const std::string& name) const { return running_->instances().find({name}) != nullptr; }
    const values& parameters(const std::string& name) const { return named(name).parameters; }
    const typename Scenario::state& state(const std::string& name) const { return named(name).state; }

    // Calls visit(name, parameters, state) for each instance, oldest first. `visit` must not create or remove any.
    void for_each(auto&& visit) const {
        running_->instances().for_each(
            [&](const auto& each) { visit(running_->instances().key_of(each).key, each.parameters, each.state); });
    }

    std::vector<std::string> names() const {
        std::vector<std::string> all;
        for_each([&](const std::string& name, const auto&...) { all.push_back(name); });
        return all;
    }

private:
    void ask(instance_action action, const std::string& name, const values& parameters) const {
        if (core_->busy())
            return core_->post(instance_command<values>{core_->now, action, name, parameters, running_->name()});
        core_->note_change_by_hand();
        running_->insist(action, name, parameters, *core_);
        core_->conclude();
    }

    const auto& named(const std::string& name) const {
        const auto* const found = running_->instances().find({name});
        if (found == nullptr)
            raise(error{error_kind::refused, running_->name(), fmt::format("it has no instance \"{}\"", name)});
        return *found;
    }

    running_scenario<Scenario>* running_;
    engine_core* core_;
};

}  // namespace vigil::detail
