#include <vigil/durable/sqlite.hpp>

#include <optional>
#include <utility>

#include "../history/database.hpp"

namespace vigil::durable {
namespace {

namespace sql = history::detail;

// The count is kept apart from the rows, and in their transaction, so that a consumer may delete those it has dealt
// with.
class sqlite_output final : public output {
public:
    sqlite_output(const std::filesystem::path& file, std::string table)
        : table_(std::move(table)), database_(file, std::chrono::seconds{5}, "output") {
        database_.execute(fmt::format(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;"
            "CREATE TABLE IF NOT EXISTS vigil_outputs (name TEXT PRIMARY KEY COLLATE NOCASE, matches INTEGER NOT NULL);"
            "CREATE TABLE IF NOT EXISTS {} (number INTEGER PRIMARY KEY, id TEXT NOT NULL, rule TEXT NOT NULL,"
            " time INTEGER NOT NULL, json TEXT NOT NULL)",
            sql::identifier(table_)));
        add_row_.emplace(database_, fmt::format("INSERT INTO {} (number, id, rule, time, json) VALUES (?, ?, ?, ?, ?)",
                                                sql::identifier(table_)));
        set_count_.emplace(database_, "INSERT OR REPLACE INTO vigil_outputs VALUES (?, ?)");
    }

    std::uint64_t resume(const checkpoint&) override {
        sql::statement count{database_, "SELECT matches FROM vigil_outputs WHERE name = ?"};
        std::int64_t held = 0;
        count.for_each_row({table_}, [&] { held = count.number(0); });
        return static_cast<std::uint64_t>(held);
    }

    void write(std::span<const match_record> matches) override {
        sql::transaction whole{database_};
        for (const match_record& each : matches) {
            add_row_->run({static_cast<std::int64_t>(each.number), each.id.text(), each.rule,
                           each.id.time.time_since_epoch().count(), each.json});
        }
        set_count_->run({table_, static_cast<std::int64_t>(matches.back().number)});
        whole.commit();
    }

private:
    std::string table_;
    sql::database database_;
    std::optional<sql::statement> add_row_;
    std::optional<sql::statement> set_count_;
};

}  // namespace

std::unique_ptr<output> sqlite_table(const std::filesystem::path& file, const std::string& table) {
    return std::make_unique<sqlite_output>(file, table);
}

}  // namespace vigil::durable
