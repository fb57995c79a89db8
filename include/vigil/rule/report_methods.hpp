// The methods of a rule that thin out its matches: reports, each of which stands for those since the last, and
// cooldown.
#pragma once

#include <concepts>
#include <utility>
#include <vigil/rule/report.hpp>
#include <vigil/rule/settings.hpp>

namespace vigil::detail {

template <class Rule>
class report_methods {
public:
    template <class Function>
    auto report(Function function) const {
        return self().with_action(report_action<Function>{{}, callback{std::move(function)}});
    }

    auto report_every(std::integral auto matches) const {
        return with_setting(self(), report_count{{}, positive_count(self(), matches, "report_every")});
    }

    template <clock_span Span>
    auto report_every(Span span) const {
        return with_setting(self(),
                            report_delay<span_for<Span>>{{}, valid_span(self(), std::move(span), "report_every")});
    }

    auto report_every(std::integral auto matches, clock_span auto span) const {
        return report_every(matches).report_every(std::move(span));
    }

    auto report_at_most(auto reports) const {
        return with_setting(self(), report_quota{{}, positive_count(self(), reports, "report_at_most")});
    }

    auto report_at_end() const { return with_setting(self(), final_report{}); }

    // After a match, the key's further matches for this long are counted instead of acted on.
    template <class Span>
    auto cooldown(Span span) const {
        static_assert(clock_span<Span>, "cooldown needs a span of time: pass one such as 500ms, or a schedule.");
        return with_setting(self(),
                            cooldown_action<span_for<Span>>{{}, valid_span(self(), std::move(span), "cooldown")});
    }

private:
    const Rule& self() const { return static_cast<const Rule&>(*this); }
};

}  // namespace vigil::detail
