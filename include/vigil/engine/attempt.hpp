// A pending attempt, and the partition of its key. Each has only the members that its rule needs.
#pragma once

#include <cstdint>
#include <tuple>
#include <vigil/core/key_table.hpp>
#include <vigil/engine/candidates.hpp>
#include <vigil/engine/spreading.hpp>
#include <vigil/engine/step_indexes.hpp>
#include <vigil/engine/timer_queue.hpp>

namespace vigil::detail {

// Only a trace, or a lifecycle or policy that drops a key's attempts, needs to list them.
template <class Rule>
inline constexpr bool has_siblings = plan<Rule>::is_traced || plan<Rule>::has_lifecycle ||
                                     Rule::policy == overlap::skip_past_match || Rule::policy == overlap::newest_only;

template <class Rule>
struct partition_contents : step_indexes<Rule>::lists {
    [[no_unique_address]] only_if<has_siblings<Rule>, hook_list> attempts;                 // oldest first
    [[no_unique_address]] only_if<Rule::policy != overlap::all, arrival_number> served{};  // by this input
    std::uint32_t count = 0;
};

// In a rule without partitions, the vacant row stands for that of whichever key is being dealt with.
template <class Rule>
using partition_table =
    key_table<std::conditional_t<index_plan<Rule>::has_partitions, typename keying_of<Rule>::key, std::tuple<>>,
              partition_contents<Rule>>;

struct sibling_hook : list_hook {};

// All of an attempt but its events.
template <class Rule>
struct attempt_head : only_if<plan<Rule>::timers != 0, timer_hook>,
                      only_if<has_siblings<Rule>, sibling_hook>,
                      step_indexes<Rule>::hooks {
    using rule_plan = plan<Rule>;

    static constexpr arrival_number not_admitted = ~arrival_number{0};
    static constexpr bool holds_key =
        !index_plan<Rule>::has_partitions && std::is_void_v<typename index_plan<Rule>::key_holder>;

    struct lineage {
        std::uint64_t split = age{}.split;
        bool has_split = false;
    };

    [[no_unique_address]] only_if<index_plan<Rule>::has_partitions, typename partition_table<Rule>::row*> home{};
    arrival_number opened = not_admitted;
    [[no_unique_address]] state_of<typename Rule::pattern_type> state;
    [[no_unique_address]] only_if<holds_key, typename keying_of<Rule>::key> key;
    [[no_unique_address]] only_if<rule_plan::splits, lineage> family;
    [[no_unique_address]] rank_mark<is_spread<Rule>> mark;
    [[no_unique_address]] only_if<Rule::policy == overlap::newest_only, arrival_number> last_bound{};
    [[no_unique_address]] only_if<rule_plan::warns, std::uint64_t> warned{};  // a bit for each warning name

    age rank() const {
        if constexpr (rule_plan::splits) {
            return {opened, family.split};
        } else {
            return {opened, 0};
        }
    }
};

template <class Rule>
struct attempt_of : attempt_head<Rule> {
    attempt_of() {}  // NOLINT(*-equals-default): defaulted, it would zero the whole attempt first

    typename plan<Rule>::kept_frame bound;

    // As if it were new, for one that is filed nowhere. Its frame keeps the memory that its events own.
    void reset() {
        remake<attempt_head<Rule>>(*this);
        bound.reset();
    }

    // Its age is its place among the saved attempts. `opened_before` is that of the one before it.
    void persist(auto& archive, arrival_number& opened_before) {
        bool is_next_of_kin = false;
        if constexpr (plan<Rule>::splits) {
            bool is_original = this->family.split == age{}.split;
            is_next_of_kin = this->opened == opened_before;
            archive(is_next_of_kin, is_original, this->family.has_split);
            if (archive.restoring() && !is_original) this->family.split = 0;
        }
        if (archive.restoring()) this->opened = opened_before + (is_next_of_kin ? 0 : 1);
        opened_before = this->opened;
        archive(this->mark, bound, this->state, this->warned);
    }
};

}  // namespace vigil::detail
