// Matches, failures, reports, endings and causes for fmt.
#pragma once

#include <fmt/format.h>

#include <string>
#include <string_view>
#include <tuple>
#include <vigil/core/print.hpp>
#include <vigil/rule/failure.hpp>
#include <vigil/rule/lifecycle.hpp>
#include <vigil/rule/report.hpp>

namespace vigil::detail {

// `rule at time for key: step=event step=[events]`. A step that is not bound is left out.
template <class Match>
std::string describe_match(const Match& found) {
    std::string out{found.rule_name()};
    if constexpr (requires { found.instance(); }) {
        if (!found.instance().empty()) (out += " in ") += found.instance();
    }
    if constexpr (requires { found.cause(); })
        out += fmt::format(" {} ({})", is_kind<Match, instance_end> ? "ended" : "failed", to_string(found.cause()));
    if constexpr (is_kind<Match, report>)
        out += fmt::format(" x{} since {}", found.count(), iso_time(found.first().time()));
    (out += " at ") += iso_time(found.time());
    if constexpr (!std::is_same_v<std::remove_cvref_t<decltype(found.key())>, std::tuple<>>) {
        print_value(out += " for ", found.key());
    }
    const char* separator = ": ";
    found.for_each_step([&](std::string_view name, const auto& events, bool repeats) {
        if (events.empty() && !repeats) return;
        ((out += std::exchange(separator, " ")) += name) += '=';
        repeats ? print_value(out, events) : print_value(out, events.front());
    });
    return out;
}

struct match_formatter : fmt::formatter<std::string_view> {
    auto format(const auto& found, fmt::format_context& context) const {
        return fmt::formatter<std::string_view>::format(describe_match(found), context);
    }
};

}  // namespace vigil::detail

template <class Scope, class Host>
struct fmt::formatter<vigil::detail::match<Scope, Host>> : vigil::detail::match_formatter {};

template <class Scope, class Host>
struct fmt::formatter<vigil::detail::failure<Scope, Host>> : vigil::detail::match_formatter {};

template <class Bindings, class Key>
struct fmt::formatter<vigil::detail::owned_match<Bindings, Key>> : vigil::detail::match_formatter {};

template <class Host, class Match>
struct fmt::formatter<vigil::detail::report<Host, Match>> : vigil::detail::match_formatter {};

template <class Host>
struct fmt::formatter<vigil::detail::instance_end<Host>> : vigil::detail::match_formatter {};

template <class Cause>
    requires std::is_same_v<Cause, vigil::cause> || std::is_same_v<Cause, vigil::end_cause>
struct fmt::formatter<Cause> : fmt::formatter<std::string_view> {
    auto format(Cause why, fmt::format_context& context) const {
        return fmt::formatter<std::string_view>::format(to_string(why), context);
    }
};
