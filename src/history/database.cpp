#include "database.hpp"

#include <sqlite3.h>

#include <algorithm>
#include <limits>
#include <system_error>
#include <utility>
#include <vigil/core/error.hpp>

namespace vigil::history::detail {
namespace {

// A connection is used by one thread at a time and has no mutex, so a column's value may be read as an argument is.
sql_value value_in(sqlite3_value* held) {
    switch (sqlite3_value_type(held)) {
        case SQLITE_NULL:
            return {};
        case SQLITE_INTEGER:
            return std::int64_t{sqlite3_value_int64(held)};
        case SQLITE_FLOAT:
            return sqlite3_value_double(held);
        default:
            const auto* const first = reinterpret_cast<const char*>(sqlite3_value_text(held));
            return std::string_view{first, static_cast<std::size_t>(sqlite3_value_bytes(held))};
    }
}

}  // namespace

std::string identifier(std::string_view name) {
    const std::unique_ptr<char, void (*)(void*)> quoted{sqlite3_mprintf("\"%w\"", std::string{name}.c_str()),
                                                        &sqlite3_free};
    if (!quoted) throw std::bad_alloc{};
    return quoted.get();
}

database::database(const std::filesystem::path& file, std::chrono::milliseconds patience, std::string_view role)
    : title_(fmt::format("the {} {}", role, file.string())), handle_(nullptr, &sqlite3_close_v2) {
    if (file.empty()) fail("it needs the name of a file");
    // An absolute path is never taken for :memory: or a URI.
    sqlite3* opened = nullptr;
    const int code = sqlite3_open_v2(std::filesystem::absolute(file).c_str(), &opened,
                                     SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX, nullptr);
    handle_.reset(opened);
    check(code);
    check(sqlite3_busy_timeout(
        handle(), static_cast<int>(std::min<std::int64_t>(patience.count(), std::numeric_limits<int>::max()))));
    // Otherwise the name of a column that is missing would be read as a text.
    check(sqlite3_db_config(handle(), SQLITE_DBCONFIG_DQS_DML, 0, nullptr));
    check(sqlite3_db_config(handle(), SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0, nullptr));
    execute("PRAGMA cache_size = -32768");  // KiB: the links of one batch are all over their table
}

// NOLINTNEXTLINE(readability-make-member-function-const): it changes the file
void database::execute(const std::string& statements) {
    check(sqlite3_exec(handle(), statements.c_str(), nullptr, nullptr, nullptr));
}

std::int64_t database::number(const std::string& query) {
    statement asked{*this, query};
    std::int64_t answer = 0;
    asked.for_each_row({}, [&] { answer = asked.number(0); });
    return answer;
}

void database::define_passes(std::function<bool(std::span<const sql_value>)> test) {
    const auto call = [](sqlite3_context* context, int count, sqlite3_value** values) {
        database& self = *static_cast<database*>(sqlite3_user_data(context));
        try {
            self.arguments_.clear();
            for (int i = 0; i < count; ++i) self.arguments_.push_back(value_in(values[i]));
            sqlite3_result_int(context, self.test_(self.arguments_) ? 1 : 0);
        } catch (...) {
            self.thrown_ = std::current_exception();
            sqlite3_result_error_code(context, SQLITE_ABORT);
        }
    };
    if (std::exchange(test_, std::move(test))) return;  // to define it again would undo every prepared statement
    check(
        sqlite3_create_function(handle(), "passes", -1, SQLITE_UTF8 | SQLITE_DIRECTONLY, this, call, nullptr, nullptr));
}

std::string database::about(std::string_view problem) const { return fmt::format("{}: {}", title_, problem); }

void database::fail(std::string_view problem) const { throw error{error_kind::storage, {}, about(problem)}; }

void database::check(int code) const {
    if (code == SQLITE_OK) return;
    if (thrown_) std::rethrow_exception(std::exchange(thrown_, {}));
    const int cause = code == SQLITE_IOERR || code == SQLITE_CANTOPEN ? sqlite3_system_errno(handle()) : 0;
    const std::string problem = sqlite3_errmsg(handle());
    fail(cause == 0 ? problem : fmt::format("{} ({})", problem, std::generic_category().message(cause)));
}

statement::statement(database& in, const std::string& sql) : in_(&in), held_(in.idle_.extract(sql)) {
    if (held_) return;
    sqlite3_stmt* prepared = nullptr;
    in.check(sqlite3_prepare_v2(in.handle(), sql.c_str(), -1, &prepared, nullptr));
    held_ = in.idle_.extract(in.idle_.emplace(sql, prepared_statement{prepared, &sqlite3_finalize}).first);
}

statement::~statement() {
    constexpr std::size_t most_idle = 256;
    if (in_->idle_.size() >= most_idle) in_->idle_.clear();
    in_->idle_.insert(std::move(held_));
}

void statement::reset(statement* self) { sqlite3_reset(self->handle()); }

void statement::bind(std::span<const sql_value> parameters) {
    sqlite3_stmt* const self = handle();
    int place = 0;
    for (const sql_value& each : parameters) {
        ++place;
        if (const auto* const integer = std::get_if<std::int64_t>(&each)) {
            in_->check(sqlite3_bind_int64(self, place, *integer));
        } else if (const auto* const real = std::get_if<double>(&each)) {
            in_->check(sqlite3_bind_double(self, place, *real));
        } else if (const auto* const letters = std::get_if<std::string_view>(&each)) {
            const char* const first = letters->empty() ? "" : letters->data();  // null would bind NULL
            in_->check(sqlite3_bind_text64(self, place, first, letters->size(), SQLITE_STATIC, SQLITE_UTF8));
        } else {
            in_->check(sqlite3_bind_null(self, place));
        }
    }
}

bool statement::step() {
    const int code = sqlite3_step(handle());
    if (code != SQLITE_ROW && code != SQLITE_DONE) in_->check(code);
    return code == SQLITE_ROW;
}

sql_value statement::value(int column) const { return value_in(sqlite3_column_value(handle(), column)); }

std::int64_t statement::number(int column) const { return sqlite3_column_int64(handle(), column); }

std::string_view statement::text(int column) const {
    const auto* const first = reinterpret_cast<const char*>(sqlite3_column_text(handle(), column));
    return {first, static_cast<std::size_t>(sqlite3_column_bytes(handle(), column))};
}

// After some failures SQLite has rolled back already.
transaction::~transaction() {
    if (sqlite3_get_autocommit(in_.handle()) == 0) sqlite3_exec(in_.handle(), "ROLLBACK", nullptr, nullptr, nullptr);
}

}  // namespace vigil::history::detail
