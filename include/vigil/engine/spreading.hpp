// The setting that a sharded engine adds to a rule whose keys it spreads. No other rule pays for what that needs.
#pragma once

#include <memory>
#include <vigil/core/shard_gate.hpp>
#include <vigil/rule/actions.hpp>

namespace vigil::detail {

struct spreading : action_base {
    std::shared_ptr<void> actions;  // the ones that all shards call
};

template <class Rule>
inline constexpr bool is_spread = has<typename Rule::action_types, spreading>;

}  // namespace vigil::detail
