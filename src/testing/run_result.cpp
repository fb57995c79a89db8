#include <stdexcept>
#include <vigil/inspect/why_not.hpp>
#include <vigil/testing/run_result.hpp>

#include "text.hpp"

namespace vigil::testing {
namespace {

std::string count_of_matches(std::size_t count) {
    return count == 0 ? "no match" : count == 1 ? "1 match" : fmt::format("{} matches", count);
}

}  // namespace

run_result::run_result(std::vector<alert> alerts, inspect::trace trace)
    : alerts_{std::move(alerts)}, trace_{std::make_shared<inspect::trace>(std::move(trace))} {
    for (const inspect::rule_story& rule : trace_->rules) rules_.push_back(&rule);
}

run_result run_result::with_alerts_of(std::string alert::* member, std::string_view value) const {
    run_result narrowed;
    std::ranges::copy_if(alerts_, std::back_inserter(narrowed.alerts_),
                         [&](const alert& each) { return each.*member == value; });
    narrowed.trace_ = trace_;
    narrowed.rules_ = rules_;
    narrowed.key_ = key_;
    return narrowed;
}

run_result run_result::of_rule(std::string_view name) const {
    run_result narrowed = with_alerts_of(&alert::rule, name);
    std::erase_if(narrowed.rules_, [&](const inspect::rule_story* rule) { return rule->name != name; });
    if (narrowed.rules_.empty()) throw std::invalid_argument{fmt::format("this run has no rule \"{}\"", name)};
    return narrowed;
}

run_result run_result::for_printed_key(const std::string& key) const {
    const auto saw_key = [&](const inspect::rule_story* rule) {
        return std::ranges::find(rule->events, key, &inspect::seen_event::key) != rule->events.end();
    };
    if (std::ranges::none_of(rules_, saw_key)) {
        throw std::invalid_argument{fmt::format("no event of this run has the key {}", key)};
    }
    run_result narrowed = with_alerts_of(&alert::key, key);
    narrowed.key_ = key;
    return narrowed;
}

verdict run_result::matched() const { return judge(!alerts_.empty(), "a match"); }

verdict run_result::matched_times(std::size_t count) const {
    return judge(alerts_.size() == count, count_of_matches(count));
}

verdict run_result::matched_at_each(const std::vector<timestamp>& times) const {
    std::string expected = count_of_matches(times.size());
    const char* separator = " at ";
    for (const timestamp time : times) (expected += std::exchange(separator, ", ")) += vigil::detail::iso_time(time);
    return judge(std::ranges::equal(alerts_, times, {}, &alert::time), expected);
}

verdict run_result::agrees_with(const std::filesystem::path& golden_file, golden_mode mode) const {
    const verdict result = agrees_with_golden(detail::one_to_a_line(alerts_), golden_file, mode);
    return {static_cast<bool>(result), result.message() + (result ? "" : explanation())};
}

std::string run_result::why_not() const {
    std::string text;
    for (const inspect::rule_story* rule : rules_) text += inspect::why_not(*rule, key_.value_or(""));
    return text;
}

verdict run_result::judge(bool passed, std::string_view expected) const {
    const std::string found = count_of_matches(alerts_.size());
    if (passed) return {true, "found " + found};
    return {false, fmt::format("expected {}{}, found {}\n{}{}", expected, key_ ? " for " + *key_ : "", found,
                               detail::first_lines(detail::one_to_a_line(alerts_), 10, "  "), explanation())};
}

// A capture may have thousands of keys, and a test's log is no place for them all.
std::string run_result::explanation() const { return detail::first_lines(why_not(), 60, ""); }

}  // namespace vigil::testing
