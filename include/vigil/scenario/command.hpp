// The event that creates, edits or removes an instance, so that a recording replays what a desk did.
#pragma once

#include <boost/describe/class.hpp>
#include <boost/describe/enum.hpp>
#include <cstdint>
#include <string>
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

}  // namespace vigil
