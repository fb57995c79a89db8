// A trace as text: what became of each attempt, and which events came nearest.
#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>
#include <vigil/core/error.hpp>
#include <vigil/inspect/trace.hpp>

namespace vigil::detail {

inline std::string number_of(std::ptrdiff_t count, std::string_view noun) {
    return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

inline std::string event_line(const inspect::rule_story& rule, std::size_t event) {
    return fmt::format("{} at {}", rule.events[event].text, iso_time(rule.events[event].time));
}

inline std::string miss_line(const inspect::rule_story& rule, const inspect::near_miss& missed) {
    return fmt::format("  near miss for {} at {}: {}\n", missed.step, iso_time(rule.events[missed.event].time),
                       missed.reason);
}

inline std::string ending_line(const inspect::rule_story& rule, const inspect::attempt_story& attempt) {
    const std::string when = attempt.ended ? iso_time(*attempt.ended) : "";
    const std::string waiting = attempt.waiting_for.empty() ? "" : ", waiting for " + attempt.waiting_for;
    const std::string by = attempt.ended_by ? "by " + event_line(rule, *attempt.ended_by) : "at " + when;
    switch (attempt.end) {
        using enum inspect::ending;
        case pending:
            return fmt::format("still pending{}{}", waiting,
                               attempt.deadline ? ", next deadline " + iso_time(*attempt.deadline) : "");
        case matched:
            return "matched at " + when;
        case timed_out:
            return fmt::format("timed out at {}{}", when, waiting);
        case forbidden:
            return fmt::format("forbidden {}{}", by, waiting);
        case abandoned:
            return fmt::format("broken off {}{}", by, waiting);
        case dropped:
            return fmt::format("dropped by the rule's policy at {}{}", when, waiting);
        case over_limit:
            return "not opened: the rule was at its limit";
        case instance_ended:
            return fmt::format("ended with its instance at {}{}", when, waiting);
        case error:
            break;
    }
    return fmt::format("ended by an error at {}{}", when, waiting);
}

}  // namespace vigil::detail

namespace vigil::inspect {

inline std::string explain(const rule_story& rule, const attempt_story& attempt) {
    constexpr std::size_t most_shown = 12;
    std::string text = fmt::format("attempt{}{} opened at {}\n", attempt.key.empty() ? "" : " for ", attempt.key,
                                   vigil::detail::iso_time(attempt.opened));
    for (std::size_t i = 0; i < attempt.bound.size() && i < most_shown; ++i) {
        text +=
            fmt::format("  {} = {}\n", attempt.bound[i].step, vigil::detail::event_line(rule, attempt.bound[i].event));
    }
    if (attempt.bound.size() > most_shown)
        text += fmt::format("  and {} more events\n", attempt.bound.size() - most_shown);
    for (const near_miss& missed : attempt.misses) text += vigil::detail::miss_line(rule, missed);
    return text + fmt::format("  {}\n", vigil::detail::ending_line(rule, attempt));
}

// An empty key stands for all. A long list of attempts is cut to the `most` that bound the most events.
inline std::string why_not(const rule_story& rule, std::string_view key = {}, std::size_t most = 20) {
    const auto is_wanted = [&](const auto& each) { return key.empty() || each.key == key; };
    std::vector<const attempt_story*> attempts;
    for (const attempt_story& attempt : rule.attempts) {
        if (is_wanted(attempt)) attempts.push_back(&attempt);
    }
    std::string text =
        fmt::format("rule \"{}\"{}{}: {}\n{} seen, {} opened\n", rule.name, key.empty() ? "" : " for ", key, rule.text,
                    vigil::detail::number_of(std::ranges::count_if(rule.events, is_wanted), "event"),
                    vigil::detail::number_of(std::ssize(attempts), "attempt"));
    if (attempts.size() > most) {
        text += fmt::format("these {} got furthest:\n", most);
        std::ranges::sort(attempts, {}, [](auto* each) { return std::pair{-std::ssize(each->bound), each}; });
        attempts.resize(most);
        std::ranges::sort(attempts);
    }
    for (const attempt_story* attempt : attempts) text += explain(rule, *attempt);

    std::vector<const near_miss*> unopened;
    for (const near_miss& missed : rule.unopened) {
        if (is_wanted(rule.events[missed.event])) unopened.push_back(&missed);
    }
    std::ranges::sort(unopened, {}, [](auto* each) { return std::pair{each->distance, each->event}; });
    if (!unopened.empty()) text += "events that opened nothing\n";
    for (std::size_t i = 0; i < unopened.size() && i < 3; ++i) text += vigil::detail::miss_line(rule, *unopened[i]);
    return text;
}

inline std::string why_not(const trace& run, std::string_view rule, std::string_view key = {}, std::size_t most = 20) {
    std::string text;
    for (const rule_story& story : run.rules) {
        if (story.name == rule) text += why_not(story, key, most);
    }
    return text.empty() ? fmt::format("no traced rule is named \"{}\"\n", rule) : text;
}

}  // namespace vigil::inspect
