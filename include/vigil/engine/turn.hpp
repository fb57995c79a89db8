// One attempt's look at one input, and the tests that can spare it.
#pragma once

#include <cstdint>
#include <vigil/engine/running_rule.hpp>

namespace vigil::detail {

inline constexpr std::uint64_t every_step = ~std::uint64_t{0};

template <class Rule>
struct turn : rule_host<Rule> {
    arrival_number number;
    std::uint64_t passed_bits;
    bool allowed_to_bind = true;
    bool split_requested = false;
    bool resuming_split = false;

    template <class Step>
    static constexpr bool has_screened =
        has<typename plan<Rule>::screened, Step> && plan<Rule>::template is_unique<Step>;

    template <class Step>
    bool passed() const {
        return (passed_bits & plan<Rule>::template bit_of<Step>) != 0;
    }

    arrival_number arrival() const { return number; }
    bool may_bind() const { return Rule::policy != overlap::oldest_first || allowed_to_bind; }
    void request_split() { split_requested = true; }
    bool is_split() const { return resuming_split; }

    // For an attempt that this input has completed. If there is a closing name, no other type of input can have.
    template <class Input>
    VIGIL_INLINE void report_completion([[maybe_unused]] const typename plan<Rule>::kept_frame& bound,
                                        [[maybe_unused]] const Input& input) const {
        if constexpr (std::is_void_v<typename plan<Rule>::closing_name>) {
            this->report_match(bound);
        } else if constexpr (closes_with<typename plan<Rule>::closing_name, Input>) {
            this->report_match(typename plan<Rule>::completed_frame{bound, {detached(input), number}});
        }
    }
};

// With no index, most attempts on a list will not fit, and asking here is much cheaper than moving them.
// What throws here throws again when the attempt is moved, and is reported then.
template <class Step, class Rule>
VIGIL_INLINE bool may_fit(const input_of<Step>& input, auto& bound, const rule_host<Rule>& asking) {
    auto cx = root_context<false>(bound, asking).template at<typename plan<Rule>::template place_of<Step>>();
    bool fits = true;
    quietly([&]() VIGIL_INLINED {
        fits = terms_hold<false>(find_node<Step>(asking.running.root()).condition,
                                 cx.reading_of(candidate<typename Step::name>{input}));
    });
    return fits;
}

}  // namespace vigil::detail
