// The tables of format 1, and how a field's content is written in them. docs/history.md defines both.
#pragma once

#include <cstddef>
#include <forward_list>
#include <string>
#include <vector>
#include <vigil/history/archive.hpp>

#include "database.hpp"

namespace vigil::history::detail {

inline constexpr std::size_t largest_entry = std::size_t{16} << 20U;  // bytes of a batch

struct link_source {
    std::string correlation;
    std::size_t field;
};

struct event_table : kept_type {
    std::string table{};    // quoted
    std::string columns{};  // the same, with _entry first
};

// A correlation belongs to the file, and another program may add one at any time, so they are read where they are used.
class link_finder {
public:
    explicit link_finder(database& file) : rows_{file, "SELECT field, correlation FROM correlations WHERE type = ?"} {}

    [[nodiscard]] std::vector<link_source> links_of(const event_table& type);

private:
    statement rows_;
};

// Checks that the file is empty or a history, and adds the tables, columns and correlations that it lacks.
std::vector<event_table> prepare_tables(database& file, std::vector<kept_type> types, const options& chosen);

// Holds the texts that values are spelled as, for as long as statements borrow them.
using spellings = std::forward_list<std::string>;

sql_value to_sql(const pubsub::field_info& field, pubsub::content value, spellings& spelled);

// These fail if the field can hold no such value. A content borrows the value's text.
pubsub::content content_of(const pubsub::field_info& field, const sql_value& value, const database& file);
found_field from_sql(const pubsub::field_info& field, const sql_value& value, const database& file);

inline std::int64_t to_sql(timestamp time) { return time.time_since_epoch().count(); }
inline timestamp time_from_sql(std::int64_t count) { return timestamp{std::chrono::nanoseconds{count}}; }

// The field under which an element of a list is among the items.
inline std::string element_path(const std::string& list, std::size_t index) {
    return pubsub::path_to(list, std::to_string(index));
}

}  // namespace vigil::history::detail
