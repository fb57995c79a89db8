// The indexes of all the steps of a rule, kept in line with what each attempt waits for.
#pragma once

#include <cstdint>
#include <optional>
#include <vigil/engine/index_plan.hpp>
#include <vigil/engine/rule_host.hpp>

namespace vigil::detail {

template <class Rule, class Filed = typename index_plan<Rule>::filed_steps>
class step_indexes;

template <class Rule, class... Steps>
class step_indexes<Rule, types<Steps...>> {
    using chosen = index_plan<Rule>;

    template <class Step>
    using index_of = typename chosen::template index_of<Step>;
    template <class Step>
    using filed_with = typename chosen::template filed_with<Step>;

    template <class Step>
    static constexpr bool is_keyless = chosen::template is_keyless<Step>;

    template <class Step, bool Present>
    using local_part = tagged<Step, only_if<Present, typename index_of<Step>::local>>;

    template <class Step>
    struct entry_cell {
        std::optional<typename index_of<Step>::entry> entry;
    };

public:
    struct hooks : tagged<Steps, typename index_of<Steps>::hook>... {};  // in an attempt
    struct lists : local_part<Steps, !is_keyless<Steps>>... {};          // in a partition

    // What a pattern's waits() fills in.
    struct agenda : entry_cell<Steps>... {
        timestamp due = never;

        VIGIL_INLINE void wake_at(timestamp deadline) { due = sooner(due, deadline); }

        template <class Step>
        VIGIL_INLINE void listen([[maybe_unused]] const Step& step, [[maybe_unused]] const auto& cx) {
            if constexpr (has<types<Steps...>, Step>) index_of<Step>::ask(entry_cell<Step>::entry, step, cx);
        }
    };

    // Moves an attempt only where its agenda has changed. One that is Fresh is known to be filed nowhere yet.
    template <bool Fresh>
    VIGIL_INLINE void file([[maybe_unused]] hooks& moved, [[maybe_unused]] lists& home,
                           [[maybe_unused]] const agenda& wanted, [[maybe_unused]] const filing& given) {
        (file_under<Steps, Fresh>(hook<Steps>(moved), local<Steps>(home),
                                  static_cast<const entry_cell<Steps>&>(wanted).entry,
                                  {is_keyless<Steps> ? 0 : given.key, given.age, given.pool}),
         ...);
    }

    VIGIL_INLINE void erase([[maybe_unused]] hooks& ended, [[maybe_unused]] lists& home) {
        ((hook<Steps>(ended).linked() ? index<Steps>().erase(hook<Steps>(ended), local<Steps>(home)) : void()), ...);
    }

    // Calls `visit` with the hooks of each attempt that the input may move at this step. Some may have other keys.
    template <class Step, class Filed = filed_with<Step>>
    VIGIL_INLINE void find(const input_of<Step>& input, lists& home, std::uint64_t key, const rule_host<Rule>& host,
                           const auto& visit) {
        index_of<Step>::find(index<Filed>(), local<Filed>(home), key, step_in<Step>(host.running.root()), input, host,
                             [&](typename index_of<Step>::hook& member)
                                 VIGIL_INLINED { return visit(owner_of<hooks, Filed>(member)); });
    }

    // A quick test for a gated input. What throws here throws again in find, which reports it.
    template <class Input>
    VIGIL_INLINE bool may_have_waiting(const Input& input, lists& home, const auto& root, timestamp now) {
        bool found = false;
        for_each_type<typename chosen::template steps_hearing<Input>>([&]<class Step>() VIGIL_INLINED {
            if constexpr (chosen::template is_listed<Step>) {
                found = found || !local<filed_with<Step>>(home).empty();
            } else {
                const auto test = [&]() VIGIL_INLINED {
                    found = found || index_of<Step>::reaches_any(local<Step>(home), find_node<Step>(root), input, now);
                };
                attempt_to(test, [&]() VIGIL_INLINED { found = true; });
            }
        });
        return found;
    }

    template <sight Sight>
    VIGIL_INLINE void foresee([[maybe_unused]] std::uint64_t key) {
        for_each_type<types<Steps...>>([&]<class Step>() VIGIL_INLINED {
            if constexpr (std::is_same_v<index_of<Step>, chain_list_index>) index<Step>().template foresee<Sight>(key);
        });
    }

    void reserve([[maybe_unused]] std::size_t attempts, [[maybe_unused]] block_pool& pool) {
        (index<Steps>().reserve(attempts, pool), ...);
    }

    void reserve_buckets([[maybe_unused]] std::size_t attempts, [[maybe_unused]] block_pool& pool) {
        ((index_of<Steps>::finds_other_keys && !chosen::template pairs_off<Steps>
              ? index<Steps>().reserve(attempts, pool)
              : void()),
         ...);
    }

    std::size_t bytes() { return (std::size_t{0} + ... + index<Steps>().bytes()); }

private:
    struct rule_wide : tagged<Steps, index_of<Steps>>... {};
    struct keyless_lists : local_part<Steps, is_keyless<Steps>>... {};

    // A list needs nothing of its step, which may be no part of the pattern.
    template <class Step>
    VIGIL_INLINE static decltype(auto) step_in([[maybe_unused]] const auto& root) {
        if constexpr (chosen::template is_listed<Step>) {
            return nothing<>{};
        } else {
            return find_node<Step>(root);
        }
    }

    template <class Step>
    VIGIL_INLINE index_of<Step>& index() {
        return static_cast<tagged<Step, index_of<Step>>&>(indexes_);
    }

    template <class Step>
    VIGIL_INLINE static typename index_of<Step>::hook& hook(hooks& member) {
        return static_cast<tagged<Step, typename index_of<Step>::hook>&>(member);
    }

    template <class Step>
    VIGIL_INLINE typename index_of<Step>::local& local([[maybe_unused]] lists& home) {
        if constexpr (is_keyless<Step>) {
            return static_cast<local_part<Step, true>&>(keyless_);
        } else {
            return static_cast<local_part<Step, true>&>(home);
        }
    }

    template <class Step, bool Fresh>
    VIGIL_INLINE void file_under(auto& member, auto& waiting, const auto& wanted, const filing& given) {
        if (!Fresh && member.linked()) {
            if constexpr (chosen::template is_listed<Step>) {
                if (wanted) return;
            } else {
                if (wanted && index_of<Step>::is_filed_as(member, waiting, *wanted, given.key)) return;
            }
            index<Step>().erase(member, waiting);
        }
        if (wanted) index<Step>().insert(member, waiting, *wanted, given);
    }

    rule_wide indexes_;
    keyless_lists keyless_;
};

}  // namespace vigil::detail
