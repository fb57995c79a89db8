// Inserts rows into one table, many to a statement, since starting a statement is much of what a row costs.
#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <initializer_list>
#include <span>
#include <string>
#include <vector>

#include "database.hpp"

namespace vigil::history::detail {

// The texts of a row must last until finish().
class inserter {
public:
    // `into` is the statement up to VALUES.
    inserter(database& file, const std::string& into, std::size_t columns)
        : columns_(columns),
          rows_(std::clamp<std::size_t>(500 / columns, 1, 50)),
          one_(file, with_rows(into, 1)),
          many_(file, with_rows(into, rows_)) {}

    void add(std::span<const sql_value> row) {
        waiting_.insert(waiting_.end(), row.begin(), row.end());
        if (waiting_.size() < rows_ * columns_) return;
        many_.run(waiting_);
        waiting_.clear();
    }
    void add(std::initializer_list<sql_value> row) { add(std::span{row}); }

    void finish() {
        for (std::size_t at = 0; at < waiting_.size(); at += columns_)
            one_.run(std::span{waiting_}.subspan(at, columns_));
    }

    // Before each transaction, since the last may have failed at any point.
    void start() { waiting_.clear(); }

private:
    std::string with_rows(const std::string& into, std::size_t rows) const {
        const std::string row = fmt::format("({})", fmt::join(std::vector<char>(columns_, '?'), ", "));
        return fmt::format("{} VALUES {}", into, fmt::join(std::vector<std::string>(rows, row), ", "));
    }

    std::size_t columns_;
    std::size_t rows_;
    statement one_;
    statement many_;
    std::vector<sql_value> waiting_;
};

}  // namespace vigil::history::detail
