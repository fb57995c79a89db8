// One rule over one recording, for every combination of some parameters.
#pragma once

#include <array>
#include <cstddef>
#include <initializer_list>
#include <ostream>
#include <string>
#include <string_view>
#include <tuple>
#include <unordered_set>
#include <utility>
#include <vector>
#include <vigil/testing/alerts_of.hpp>
#include <vigil/testing/on_all_cores.hpp>
#include <vigil/testing/table.hpp>
#include <vigil/testing/timeline.hpp>

namespace vigil::testing {

// A parameter and the values to try: axis{"patience", {100ms, 500ms}}.
template <class Value>
struct axis {
    std::string name;
    std::vector<Value> values;
};

template <class Value>
axis(std::string, std::initializer_list<Value>) -> axis<Value>;
template <class Value>
axis(std::string, std::vector<Value>) -> axis<Value>;

template <class... Values>
struct backtest_table {
    struct row {
        std::tuple<Values...> parameters;
        std::vector<alert> alerts;
    };

    std::array<std::string, sizeof...(Values)> names;
    std::vector<row> rows;  // the last axis varies fastest
};

namespace detail {

void for_each_combination(const auto& visit) { visit(); }

void for_each_combination(const auto& visit, const auto& first, const auto&... others) {
    for (const auto& value : first.values) {
        for_each_combination([&](const auto&... rest) { visit(value, rest...); }, others...);
    }
}

}  // namespace detail

template <class... Values>
[[nodiscard]] std::string to_string(const backtest_table<Values...>& table) {
    const auto print = [](const Values&... values) { return detail::table_row{vigil::detail::printed(values)...}; };
    std::vector<detail::table_row> cells(1, detail::table_row(table.names.begin(), table.names.end()));
    cells.back().insert(cells.back().end(), {"matches", "keys"});
    for (const auto& [parameters, alerts] : table.rows) {
        std::unordered_set<std::string_view> keys;
        for (const alert& each : alerts) keys.insert(each.key);
        cells.push_back(std::apply(print, parameters));
        cells.back().insert(cells.back().end(), {std::to_string(alerts.size()), std::to_string(keys.size())});
    }
    return detail::tabulate(cells);
}

template <class... Values>
std::ostream& operator<<(std::ostream& out, const backtest_table<Values...>& table) {
    return out << to_string(table);
}

// A reader is read once, into memory. make_rule takes a value of each axis, and is called on this thread; the rules
// that it returns, with any callbacks that they have, run on several at once.
template <event_input Input, class MakeRule, class... Values>
    requires vigil::detail::engine_part<std::invoke_result_t<MakeRule&, const Values&...>>
[[nodiscard]] backtest_table<Values...> backtest(Input&& input, MakeRule make_rule, const axis<Values>&... axes) {
    backtest_table<Values...> table{{axes.name...}, {}};
    std::vector<std::invoke_result_t<MakeRule&, const Values&...>> rules;
    const auto add_row = [&](const Values&... values) {
        table.rows.push_back({{values...}, {}});
        rules.push_back(make_rule(values...));
    };
    detail::for_each_combination(add_row, axes...);

    const auto& events = detail::rewindable(std::forward<Input>(input));
    detail::on_all_cores(rules.size(),
                         [&](std::size_t row) { table.rows[row].alerts = alerts_of(events, rules[row]); });
    return table;
}

}  // namespace vigil::testing
