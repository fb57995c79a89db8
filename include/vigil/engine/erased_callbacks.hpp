// A rule with the types of its callbacks erased. Its type then depends only on its shape, so an any_engine can give a
// running rule the values and callbacks of another.
#pragma once

#include <memory>
#include <type_traits>
#include <utility>
#include <vigil/engine/callback_kinds.hpp>
#include <vigil/engine/part.hpp>

namespace vigil::detail {

// It cannot name its argument, whose type is made from the rule's and so from its own.
struct erased_function {
    void operator()(const auto&) const {}
};

// Not a std::function, which would take longer to compile for each rule, and to call.
template <>
class callback<erased_function> {
public:
    using caller = void (*)(void* action, const void* argument, engine_core&);

    callback(void* action, void (*destroy)(void*), caller invoke) : action_(action, destroy), invoke_(invoke) {}

    template <class Argument>
    void call(engine_core& core, const Argument& argument) {
        if constexpr (is_kind<Argument, match>) require_expected_frame(argument.host(), argument.bound().frames);
        invoke_(action_.get(), &argument, core);
    }

private:
    template <class Rule, class Frame>
    static void require_expected_frame(const rule_host<Rule>&, const frame_chain<const Frame>&) {
        static_assert(std::is_same_v<Frame, match_frame_of<Rule>> ||
                          (plan<Rule>::warns && std::is_same_v<Frame, typename plan<Rule>::kept_frame>),
                      "a shared operator that binds its matches in another frame must name it as match_frame.");
    }

    std::shared_ptr<void> action_;
    caller invoke_;
};

template <class Action>
void destroy_action(void* action) {
    delete static_cast<Action*>(action);
}

template <class Action, class Argument>
void call_action(void* action, const void* argument, engine_core& core) {
    callback_kind<Action>::call(*static_cast<Action*>(action), *static_cast<const Argument*>(argument), core);
}

template <class Action>
using erased_action = typename callback_kind<Action>::template with<erased_function>;

template <class ErasedRule, class Action>
erased_action<Action> erase_action(Action action) {
    using kind = callback_kind<Action>;
    if constexpr (std::is_void_v<typename kind::function>) {
        return action;
    } else {
        using argument = typename kind::template argument<ErasedRule>;
        return {{},
                callback<erased_function>{new Action{std::move(action)}, &destroy_action<Action>,
                                          &call_action<Action, argument>}};
    }
}

template <class Pattern, class Fields, class Broadcast, overlap Policy, class... Actions>
auto erase_callbacks(basic_rule<Pattern, Fields, Broadcast, Policy, Actions...> rule) {
    using erased = basic_rule<Pattern, Fields, Broadcast, Policy, erased_action<Actions>...>;
    return hana::unpack(rule.actions, [&](Actions&... actions) {
        return erased{{},
                      {},
                      std::move(rule.name),
                      std::move(rule.root),
                      tuple<erased_action<Actions>...>{erase_action<erased>(std::move(actions))...},
                      rule.most_pending};
    });
}

template <class Part>
    requires(is_made_of_rules<Part> && !any_rule<Part>)
auto erase_callbacks(const Part& part) {
    return part.with_rules([](const auto& rule) { return erase_callbacks(rule); });
}

// Other parts keep their types, by which engine[part] finds them.
template <class Part>
    requires(!is_made_of_rules<Part>)
Part erase_callbacks(Part part) {
    return part;
}

}  // namespace vigil::detail
