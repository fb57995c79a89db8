// A function with no result, borrowed for the length of a call.
//
// A std::function instantiates some twenty templates for each lambda, and every type of rule brings its own lambdas.
// One that is made from a function_ref instantiates them once.
#pragma once

#include <utility>

namespace vigil::detail {

template <class... Parameters>
class function_ref {
public:
    template <class Function>
    function_ref(const Function& function) : function_(&function), call_(&call_as<Function>) {}

    void operator()(Parameters... arguments) const { call_(function_, std::forward<Parameters>(arguments)...); }

private:
    template <class Function>
    static void call_as(const void* function, Parameters... arguments) {
        (*static_cast<const Function*>(function))(std::forward<Parameters>(arguments)...);
    }

    const void* function_;
    void (*call_)(const void*, Parameters...);
};

}  // namespace vigil::detail
