#include "trace_json.hpp"

#include <algorithm>
#include <optional>
#include <vigil/inspect/why_not.hpp>
#include <vigil/record/matches/json_text.hpp>

namespace vigil::inspect {
namespace {

// JavaScript's numbers have 53 bits, so times count from a whole second near the run: exactly, for 104 days.
std::chrono::sys_seconds origin_of(const trace& run) {
    std::optional<timestamp> first;
    for (const rule_story& rule : run.rules) {
        if (!rule.events.empty()) first = std::min(rule.events.front().time, first.value_or(timestamp::max()));
    }
    return std::chrono::floor<std::chrono::seconds>(first.value_or(timestamp{}));
}

std::string_view name_of(ending end) {
    switch (end) {
        case ending::pending:
            return "pending";
        case ending::matched:
            return "matched";
        case ending::timed_out:
            return "timed out";
        case ending::forbidden:
            return "forbidden";
        case ending::abandoned:
            return "broken off";
        case ending::dropped:
            return "dropped";
        case ending::over_limit:
            return "over limit";
        case ending::instance_ended:
            return "ended";
        case ending::error:
            break;
    }
    return "error";
}

class trace_writer {
public:
    trace_writer(const trace& run, std::string_view title) : origin_{origin_of(run)} {
        out_.open('{');
        member("title", title);
        member("origin", origin_.time_since_epoch().count());
        objects("rules", run.rules, [&](const rule_story& rule) { write(rule); });
        out_.close('}');
    }

    [[nodiscard]] const std::string& json() const { return out_.json(); }

private:
    void write(const rule_story& rule) {
        member("name", rule.name);
        member("text", rule.text);
        objects("events", rule.events, [&](const seen_event& event) {
            time("time", event.time);
            member("key", event.key);
            member("type", event.type);
            member("text", event.text);
        });
        objects("attempts", rule.attempts, [&](const attempt_story& attempt) { write(rule, attempt); });
        objects("unopened", rule.unopened, [&](const near_miss& missed) {
            member("event", missed.event);
            member("reason", missed.reason);
        });
    }

    void write(const rule_story& rule, const attempt_story& attempt) {
        member("key", attempt.key);
        member("outcome", name_of(attempt.end));
        time("opened", attempt.opened);
        time("ended", attempt.ended);
        time("deadline", attempt.deadline);
        member("text", explain(rule, attempt));
    }

    void member(std::string_view name, const auto& value) {
        out_.key(name);
        record::detail::write_value(out_, value);
    }

    // A time that never comes is left out.
    void time(std::string_view name, std::optional<timestamp> when) {
        if (when && *when != vigil::detail::never) member(name, *when - origin_);
    }

    void objects(std::string_view name, const auto& items, const auto& write_members) {
        out_.key(name);
        out_.open('[');
        for (const auto& item : items) {
            out_.open('{');
            write_members(item);
            out_.close('}');
        }
        out_.close(']');
    }

    std::chrono::sys_seconds origin_;
    record::detail::json_text out_;
};

}  // namespace

std::string trace_json(const trace& run, std::string_view title) { return trace_writer{run, title}.json(); }

}  // namespace vigil::inspect
