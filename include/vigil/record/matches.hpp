// Writes matches as JSON Lines or as CSV. docs/writing.md is the manual.
#pragma once

#include <vigil/record/matches/csv_cell.hpp>
#include <vigil/record/matches/json_text.hpp>
#include <vigil/record/sink.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

namespace vigil::record {

template <class Match>
concept writable_match = requires(const Match& match) {
    { match.time() } -> std::same_as<timestamp>;
    { match.rule_name() } -> std::convertible_to<std::string_view>;
    match.key();
};

namespace detail {

void write_member(json_text& out, std::string_view name, const auto& value) {
    out.key(name);
    write_value(out, value);
}

void write_members(json_text& out, const writable_match auto& match) {
    write_member(out, "rule", match.rule_name());
    write_member(out, "time", match.time());
    write_member(out, "key", match.key());
    out.key("steps");
    out.open('{');
    match.for_each_step([&](std::string_view name, auto events, bool is_repeated) {
        if (is_repeated) return write_member(out, name, events);
        events.empty() ? write_member(out, name, std::monostate{}) : write_member(out, name, events.back());
    });
    out.close('}');
}

}  // namespace detail

// One line for each match, written at once.
class jsonl_match_writer {
public:
    explicit jsonl_match_writer(sink output) : output_{std::move(output)} {}

    void write(const writable_match auto& match) {
        detail::json_text out;
        out.open('{');
        detail::write_members(out, match);
        out.close('}');
        output_.write(out.json() + '\n');
    }

private:
    sink output_;
};

// Whether text such as =A1 or 0700 gets an apostrophe in front, which keeps it text in a spreadsheet.
enum class csv_text { spreadsheet_safe, verbatim };

// One row for each event of a match, so that the matches of all rules share a header. The members of the listed events
// are its columns.
template <detail::reflected... Events>
class csv_match_writer {
public:
    explicit csv_match_writer(sink output, csv_text text = csv_text::spreadsheet_safe)
        : output_{std::move(output)}, text_{text} {
        const auto add_columns = [&](auto... member) { (column_of(member.name), ...); };
        (std::apply(add_columns, vigil::detail::members_of<Events>()), ...);
        output_.write(fmt::format("match,match_rule,match_time,match_key,match_step{}{}\n", members_.empty() ? "" : ",",
                                  fmt::join(members_, ",")));
    }

    void write(const writable_match auto& match) {
        const std::string start =
            fmt::format("{},{},{},{}", ++matches_, cell(match.rule_name()), cell(match.time()), cell(match.key()));
        std::string rows;
        match.for_each_step([&](std::string_view step, auto events, bool /*is_repeated*/) {
            for (const auto& event : events) rows += fmt::format("{},{}{}\n", start, cell(step), cells(event));
        });
        if (rows.empty()) rows = start + std::string(members_.size() + 1, ',') + '\n';
        output_.write(rows);
    }

private:
    std::size_t column_of(std::string_view member) {
        const auto index = static_cast<std::size_t>(std::ranges::find(members_, member) - members_.begin());
        if (index == members_.size()) members_.push_back(member);
        return index;
    }

    [[nodiscard]] std::string cell(const auto& value) const {
        detail::csv_cell out;
        detail::write_value(out, value);
        return out.spelled(text_ == csv_text::spreadsheet_safe);
    }

    template <class Event>
    std::string cells(const Event& event) {
        static_assert((std::same_as<Event, Events> || ...),
                      "The match has an event that the header has no columns for: add it to csv_match_writer<...>.");
        std::vector<std::string> row(members_.size() + 1);  // the first stays empty, for a comma in front
        vigil::detail::for_each_address(event, [&](std::string_view name, const auto* member) {
            row[column_of(name) + 1] = cell(vigil::detail::value_at(member));
        });
        return fmt::to_string(fmt::join(row, ","));
    }

    sink output_;
    csv_text text_;
    std::vector<std::string_view> members_;
    std::uint64_t matches_ = 0;
};

}  // namespace vigil::record
