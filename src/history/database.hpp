// A connection to SQLite and its statements. Every failure is an `error` of kind `storage` that names the file.
#pragma once

#include <chrono>
#include <cstdint>
#include <exception>
#include <filesystem>
#include <functional>
#include <initializer_list>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

struct sqlite3;
struct sqlite3_stmt;

namespace vigil::history::detail {

// A text is borrowed: for a statement's run, or until its next row.
using sql_value = std::variant<std::monostate, std::int64_t, double, std::string_view>;

// The name of a table or a column. These come from the program's types; users' text is only ever bound.
std::string identifier(std::string_view name);

using prepared_statement = std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)>;

class database {
public:
    // `role` is what messages call the file.
    database(const std::filesystem::path& file, std::chrono::milliseconds patience, std::string_view role = "history");

    void execute(const std::string& statements);
    [[nodiscard]] std::int64_t number(const std::string& query);

    // Gives later statements the function passes(...). What `test` throws, the statement throws.
    void define_passes(std::function<bool(std::span<const sql_value>)> test);

    [[nodiscard]] std::string about(std::string_view problem) const;
    [[noreturn]] void fail(std::string_view problem) const;
    void check(int code) const;
    [[nodiscard]] sqlite3* handle() const { return handle_.get(); }

private:
    friend class statement;

    std::string title_;
    std::function<bool(std::span<const sql_value>)> test_;
    std::vector<sql_value> arguments_;
    mutable std::exception_ptr thrown_;
    std::unique_ptr<sqlite3, int (*)(sqlite3*)> handle_;
    std::map<std::string, prepared_statement> idle_;  // by their SQL: to prepare one costs as much as to find 20 rows
};

class statement {
public:
    // It must not outlive the database, which keeps it for the next of the same SQL.
    statement(database& in, const std::string& sql);
    statement(statement&&) noexcept = default;
    ~statement();

    // Calls `visit` on each row. No lock is left behind, whatever throws.
    void for_each_row(std::span<const sql_value> parameters, const auto& visit) {
        const std::unique_ptr<statement, void (*)(statement*)> running{this, &reset};
        bind(parameters);
        while (step()) visit();
    }
    void for_each_row(std::initializer_list<sql_value> parameters, const auto& visit) {
        for_each_row(std::span{parameters}, visit);
    }

    void run(std::span<const sql_value> parameters) {
        for_each_row(parameters, [] {});
    }
    void run(std::initializer_list<sql_value> parameters) { run(std::span{parameters}); }

    [[nodiscard]] sql_value value(int column) const;
    [[nodiscard]] std::int64_t number(int column) const;
    [[nodiscard]] std::string_view text(int column) const;

private:
    static void reset(statement* self);
    void bind(std::span<const sql_value> parameters);
    bool step();
    [[nodiscard]] sqlite3_stmt* handle() const { return held_.mapped().get(); }

    database* in_;
    decltype(database::idle_)::node_type held_;
};

// Takes the write lock, and rolls back unless it is committed.
class transaction {
public:
    explicit transaction(database& in) : in_(in) { in_.execute("BEGIN IMMEDIATE"); }
    transaction(const transaction&) = delete;
    transaction& operator=(const transaction&) = delete;
    ~transaction();

    void commit() { in_.execute("COMMIT"); }

private:
    database& in_;
};

}  // namespace vigil::history::detail
