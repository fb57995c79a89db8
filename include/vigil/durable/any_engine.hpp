// An any_engine that can be saved. It is a type of its own because each rule's saving code is compiled as it is added.
#pragma once

#include <vigil/durable/archive.hpp>
#include <vigil/engine/any_engine.hpp>

namespace vigil::durable {

template <class... Events>
class any_engine : public vigil::detail::open_engine<detail::archive, Events...> {
public:
    using vigil::detail::open_engine<detail::archive, Events...>::open_engine;
};

}  // namespace vigil::durable
