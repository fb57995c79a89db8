// A failed attempt as `otherwise` sees it: a match in which only the opening event is certain, and the cause.
#pragma once

#include <string_view>
#include <vigil/condition/match.hpp>
#include <vigil/pattern/outcome.hpp>

namespace vigil::detail {

template <class Certain, class All>
struct partly_bound;
template <class Certain, class... All>
struct partly_bound<Certain, types<All...>> {
    using type = types<std::conditional_t<has<Certain, All>, All, front_of<as_optional<types<All>>>>...>;
};

// What a pattern has bound when it fails.
template <class Pattern>
using binds_on_failure = typename partly_bound<typename Pattern::binds_on_opening, typename Pattern::binds>::type;

template <class Scope, class Host>
class failure : public match<Scope, Host> {
public:
    failure(Scope bound, const Host& host, vigil::cause why, std::string_view step)
        : match<Scope, Host>(bound, host), why_(why), step_(step) {}

    vigil::cause cause() const { return why_; }

    // The name of the furthest step that was waiting for an event; empty if the attempt was waiting only for time.
    std::string_view waiting_for() const { return step_; }

private:
    vigil::cause why_;
    std::string_view step_;
};

}  // namespace vigil::detail
