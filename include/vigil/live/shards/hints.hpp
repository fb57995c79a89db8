// What a sharded engine cannot tell from the type of a part, and is told by the user.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <type_traits>
#include <utility>
#include <vector>
#include <vigil/core/code.hpp>
#include <vigil/core/types.hpp>

namespace vigil::live {
namespace detail {

// From the address of a scenario's parameters to a number. Equal numbers share a shard.
using affinity = std::function<std::uint64_t(const void*)>;

template <class Part>
struct [[nodiscard]] hinted {
    hinted(Part given) : part(std::move(given)) {}  // NOLINT(*-explicit-*): most parts need no hint

    Part part;
    std::optional<std::vector<const char*>> pushed;  // as type tokens
    affinity group_of;
    bool is_self_contained = false;
};

template <class Part>
using unhinted = decltype(decltype(hinted{std::declval<Part>()})::part);

}  // namespace detail

// The part's callbacks push events of these types. For a part other than a rule, a stack or a scenario, these are all
// the types that it gives out in any way.
template <class... Events, class Part>
auto pushing(Part part) {
    detail::hinted told{std::move(part)};
    if (!told.pushed) told.pushed.emplace();
    (told.pushed->push_back(&vigil::detail::type_token<Events>), ...);
    return told;
}

// The part's callbacks touch nothing but the state of their own instance or key, so they need no turn and may run at
// once. What they emit, and their errors, still come in order.
template <class Part>
auto self_contained(Part part) {
    detail::hinted told{std::move(part)};
    told.is_self_contained = true;
    return told;
}

// Instances whose parameters give equal values when they are created share a shard. Integers are dealt out in turn.
template <class Scenario, class Function>
auto spread_by(Scenario scenario, Function function) {
    static_assert(
        requires { typename detail::unhinted<Scenario>::parameters; },
        "spread_by is for a scenario: a rule is spread by the key that per(...) gives it.");
    using parameters = typename detail::unhinted<Scenario>::parameters;
    detail::hinted told{std::move(scenario)};
    told.group_of = [function = std::move(function)](const void* values) {
        const auto& group = std::invoke(function, *static_cast<const parameters*>(values));
        if constexpr (std::is_integral_v<std::remove_cvref_t<decltype(group)>>) {
            return static_cast<std::uint64_t>(group);
        } else {
            return vigil::detail::scramble(vigil::detail::code_of(group)) >> 32U;
        }
    };
    return told;
}

}  // namespace vigil::live
