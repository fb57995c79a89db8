// The event that creates, edits or removes an instance, so that a recording replays what a desk did.
#pragma once

#include <boost/describe/class.hpp>
#include <boost/describe/enum.hpp>
#include <cstdint>
#include <string>
#include <vigil/core/engine_core.hpp>
#include <vigil/core/time.hpp>

namespace vigil {

enum class instance_action : std::uint8_t { create, edit, remove };
BOOST_DESCRIBE_ENUM(instance_action, create, edit, remove)

template <class Parameters>
struct instance_command {
    timestamp time;
    instance_action action = instance_action::create;
    std::string name;
    Parameters parameters{};
    std::string scenario{};  // empty for every scenario that has these parameters

    BOOST_DESCRIBE_CLASS(instance_command, (), (time, action, name, parameters, scenario), (), ())
};

namespace detail {

template <class Parameters>
void ask_to_remove(const std::string& scenario, const std::string& instance, engine_core& core) {
    core.post(instance_command<Parameters>{core.now, instance_action::remove, instance, {}, scenario});
}

using instance_remover = void (*)(const std::string& scenario, const std::string& instance, engine_core&);

// In the engine's directory while the instances of a restored scenario join, for a broker that has to remove some.
struct settling_scenario {
    const std::string* name = nullptr;
    instance_remover ask_to_remove = nullptr;
};

}  // namespace detail
}  // namespace vigil
