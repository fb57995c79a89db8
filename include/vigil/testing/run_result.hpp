// What some rules did over some events, and what a test can expect of it.
#pragma once

#include <concepts>
#include <cstddef>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>
#include <vigil/core/print.hpp>
#include <vigil/inspect/trace.hpp>
#include <vigil/testing/alert.hpp>
#include <vigil/testing/golden.hpp>
#include <vigil/testing/moment.hpp>

namespace vigil::testing {

// An expectation that fails says what matched, and explains the attempts of the rules and key in question.
class run_result {
public:
    run_result(std::vector<alert> alerts, inspect::trace trace);

    // These narrow the result. A name or key that the run never saw would make never_matched() pass for the wrong
    // reason, so it throws std::invalid_argument.
    [[nodiscard]] run_result of_rule(std::string_view name) const;

    template <class... Parts>
        requires(sizeof...(Parts) > 0)
    [[nodiscard]] run_result for_key(const Parts&... parts) const {
        if constexpr (sizeof...(Parts) == 1) {
            return for_printed_key(vigil::detail::printed(parts...));
        } else {
            return for_printed_key(vigil::detail::printed(std::tuple{vigil::detail::printed(parts)...}));
        }
    }

    verdict matched() const;
    verdict matched_times(std::size_t count) const;
    verdict never_matched() const { return matched_times(0); }

    // At these times, in this order, and at no others.
    template <std::convertible_to<moment>... Moments>
    verdict matched_at(Moments... times) const {
        return matched_at_each({moment{times}.time...});
    }

    // The file has a line for each match.
    verdict agrees_with(const std::filesystem::path& golden_file,
                        golden_mode mode = golden_mode_from_environment()) const;

    [[nodiscard]] const std::vector<alert>& alerts() const { return alerts_; }
    [[nodiscard]] std::string why_not() const;

    // Of the whole run, however the result has been narrowed.
    [[nodiscard]] const inspect::trace& trace() const { return *trace_; }

private:
    run_result() = default;

    [[nodiscard]] run_result with_alerts_of(std::string alert::* member, std::string_view value) const;
    [[nodiscard]] run_result for_printed_key(const std::string& key) const;
    verdict matched_at_each(const std::vector<timestamp>& times) const;
    verdict judge(bool passed, std::string_view expected) const;
    [[nodiscard]] std::string explanation() const;

    std::vector<alert> alerts_;
    std::shared_ptr<const inspect::trace> trace_;
    std::vector<const inspect::rule_story*> rules_;
    std::optional<std::string> key_;
};

}  // namespace vigil::testing
