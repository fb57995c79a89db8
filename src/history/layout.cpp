#include "layout.hpp"

#include <sqlite3.h>

#include <algorithm>
#include <array>
#include <limits>
#include <vigil/core/parse_number.hpp>

namespace vigil::history::detail {
namespace {

using pubsub::field_kind;

constexpr std::int64_t application_id = 0x5647494C;  // VGIL
constexpr std::int64_t format_version = 1;

constexpr const char* fixed_tables = R"(
CREATE TABLE entries (entry INTEGER PRIMARY KEY, time INTEGER NOT NULL, is_match INTEGER NOT NULL,
    name TEXT NOT NULL, key TEXT, instance TEXT);
CREATE INDEX entries_by_time ON entries (time);
CREATE INDEX entries_by_name ON entries (name);
CREATE TABLE steps (entry INTEGER, position INTEGER, step TEXT NOT NULL, type TEXT NOT NULL,
    PRIMARY KEY (entry, position)) WITHOUT ROWID;
CREATE TABLE items (entry INTEGER, position INTEGER, field TEXT, value,
    PRIMARY KEY (entry, position, field)) WITHOUT ROWID;
CREATE TABLE links (correlation TEXT, id, entry INTEGER, PRIMARY KEY (correlation, id, entry)) WITHOUT ROWID;
CREATE TABLE numbering (last_entry INTEGER NOT NULL);
INSERT INTO numbering VALUES (0);
CREATE TABLE gaps (first_time INTEGER NOT NULL, last_time INTEGER NOT NULL, lost INTEGER NOT NULL);
CREATE TABLE fields (type TEXT COLLATE NOCASE, field TEXT COLLATE NOCASE, kind TEXT NOT NULL,
    PRIMARY KEY (type, field)) WITHOUT ROWID;
CREATE TABLE rules (rule TEXT, step TEXT, type TEXT, PRIMARY KEY (rule, step, type)) WITHOUT ROWID;
CREATE TABLE correlations (correlation TEXT, type TEXT, field TEXT,
    PRIMARY KEY (correlation, type, field)) WITHOUT ROWID;
)";

// These words are in the files, so they never change.
std::string_view stored_kind(field_kind kind) {
    constexpr std::array<std::string_view, 9> words{"bool",     "integer", "integer", "real", "time",
                                                    "duration", "enum",    "text",    "list"};
    return words.at(static_cast<std::size_t>(kind));
}

// Returns whether the file is empty.
bool check_format(database& file) {
    const std::int64_t owner = file.number("PRAGMA application_id");
    const std::int64_t version = file.number("PRAGMA user_version");
    if (owner == 0 && version == 0 && file.number("SELECT count(*) FROM sqlite_master") == 0) return true;
    if (owner != application_id) file.fail("it is a database of some other program, so it was left alone");
    if (version != format_version)
        file.fail(
            fmt::format("it is of format {}, and this release of Vigil reads format {}", version, format_version));
    return false;
}

void check_distinct(const std::vector<std::string>& names, std::string_view of_what) {
    for (auto name = names.begin(); name != names.end(); ++name) {
        if (std::any_of(names.begin(), name,
                        [&](const auto& other) { return sqlite3_stricmp(name->c_str(), other.c_str()) == 0; }))
            pubsub::refuse(fmt::format("the history cannot tell two {} called {} apart, in any letter case: rename one",
                                       of_what, *name));
    }
}

// Calls visit(path, field) for each field, and for those of a list's elements as route.*.fee.
void for_each_member(const pubsub::schema& type, const std::string& path, const auto& visit,
                     std::vector<const pubsub::schema*> seen = {}) {
    if (std::ranges::find(seen, &type) != seen.end()) return;
    seen.push_back(&type);
    for (const pubsub::field_info& field : type.fields) {
        const std::string member = pubsub::path_to(path, field.name);
        visit(member, field);
        if (field.kind == field_kind::list) for_each_member(field.elements(), member + ".*", visit, seen);
    }
}

event_table table_for(kept_type type) {
    for_each_member(*type.schema, type.name, [](const std::string& member, const pubsub::field_info& field) {
        if (field.kind == field_kind::opaque)
            pubsub::refuse(
                fmt::format("the history cannot hold {}: use numbers, text, times, enums, optionals, vectors, arrays "
                            "and described structs",
                            member));
    });
    event_table made{std::move(type)};
    made.table = identifier("event_" + made.name);
    made.columns = "_entry";
    std::vector<std::string> names{made.columns};
    for (const pubsub::field_info& field : made.schema->fields)
        made.columns += ", " + identifier(names.emplace_back(field.name));
    check_distinct(names, "columns of " + made.name);
    return made;
}

// The columns have no declared type, so that SQLite converts no value.
void add_columns(database& file, const event_table& type) {
    file.execute(fmt::format("CREATE TABLE IF NOT EXISTS {} (_entry INTEGER PRIMARY KEY)", type.table));
    statement kind_of{file, "SELECT kind FROM fields WHERE type = ? AND field = ?"};
    for_each_member(*type.schema, {}, [&](const std::string& name, const pubsub::field_info& field) {
        std::string kept;
        kind_of.for_each_row({type.name, name}, [&] { kept = kind_of.text(0); });
        if (kept.empty()) {
            if (name == field.name)
                file.execute(fmt::format("ALTER TABLE {} ADD COLUMN {}", type.table, identifier(name)));
            statement{file, "INSERT INTO fields VALUES (?, ?, ?)"}.run({type.name, name, stored_kind(field.kind)});
        } else if (kept != stored_kind(field.kind)) {
            file.fail(fmt::format("it holds {}.{} as {}, but that is now {}; rename the member, or start a new file",
                                  type.name, name, kept, stored_kind(field.kind)));
        }
    });
}

struct correlated_field {
    const std::string* correlation;
    const event_table* type;
    const pubsub::field_info* field;
};

std::vector<correlated_field> resolve(const std::vector<correlation>& correlations,
                                      const std::vector<event_table>& types) {
    std::vector<correlated_field> found;
    for (const correlation& each : correlations) {
        if (each.fields.empty()) pubsub::refuse(fmt::format("the correlation \"{}\" needs a field", each.name));
        for (const std::string& wanted : each.fields) {
            const std::size_t before = found.size();
            for (const event_table& type : types) {
                for (const pubsub::field_info& field : type.schema->fields) {
                    const auto names_it = [&](std::string_view owner) {
                        return wanted == pubsub::path_to(owner, field.name);
                    };
                    if (field.kind != field_kind::list &&
                        (names_it({}) || std::ranges::any_of(type.schema->names, names_it)))
                        found.push_back({&each.name, &type, &field});
                }
            }
            if (found.size() == before)
                pubsub::refuse(
                    fmt::format("the correlation \"{}\" names \"{}\", which is no field of a listed type, or is a list",
                                each.name, wanted));
        }
    }
    return found;
}

// One that is new to the file also links the entries that are there already.
void add_correlation(database& file, const correlated_field& added) {
    const std::array<sql_value, 3> names{*added.correlation, added.type->name, added.field->name};
    statement{file, "INSERT OR IGNORE INTO correlations VALUES (?, ?, ?)"}.run(names);
    if (sqlite3_changes(file.handle()) == 0) return;
    statement{
        file,
        fmt::format(
            "INSERT OR IGNORE INTO links SELECT ?1, {0}, _entry FROM {1} WHERE {0} IS NOT NULL UNION ALL "
            "SELECT ?1, value, entry FROM steps JOIN items USING (entry, position) WHERE type = ?2 AND field = ?3",
            identifier(added.field->name), added.type->table)}
        .run(names);
}

std::optional<std::uint64_t> ordinal_spelled(const pubsub::field_info& field, std::string_view text) {
    if (field.kind == field_kind::real && text == "NaN") return pubsub::last_ordinal;
    for (const auto& [name, number] : field.enumerators) {
        if (name == text) return pubsub::ordinal_of(number);
    }
    return field.kind == field_kind::natural ? vigil::detail::parse_number<std::uint64_t>(text) : std::nullopt;
}

std::optional<std::uint64_t> ordinal_in(const pubsub::field_info& field, const sql_value& value) {
    if (const auto* const text = std::get_if<std::string_view>(&value)) return ordinal_spelled(field, *text);
    if (field.kind == field_kind::text || std::holds_alternative<double>(value) != (field.kind == field_kind::real))
        return {};
    if (field.kind == field_kind::real) return pubsub::ordinal_of(std::get<double>(value));
    const std::int64_t integer = std::get<std::int64_t>(value);
    if (field.kind != field_kind::natural && field.kind != field_kind::list) return pubsub::ordinal_of(integer);
    return integer >= 0 ? std::optional{static_cast<std::uint64_t>(integer)} : std::nullopt;
}

}  // namespace

std::vector<event_table> prepare_tables(database& file, std::vector<kept_type> types, const options& chosen) {
    std::vector<event_table> tables;
    std::vector<std::string> names;
    names.reserve(types.size());
    for (kept_type& type : types) names.push_back(tables.emplace_back(table_for(std::move(type))).name);
    check_distinct(names, "types");
    const std::vector<correlated_field> correlated = resolve(chosen.correlations, tables);

    // With a write-ahead log, a reader such as the shell never holds up the writer.
    check_format(file);
    file.execute("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL");
    if (chosen.most_bytes) {
        const std::uint64_t pages = *chosen.most_bytes / static_cast<std::uint64_t>(file.number("PRAGMA page_size"));
        file.execute(fmt::format("PRAGMA max_page_count = {}",
                                 std::clamp<std::uint64_t>(pages, 1, std::numeric_limits<std::int32_t>::max())));
    }

    transaction whole{file};
    if (check_format(file))
        file.execute(fmt::format("{} PRAGMA application_id = {}; PRAGMA user_version = {}", fixed_tables,
                                 application_id, format_version));
    for (const event_table& type : tables) add_columns(file, type);
    for (const correlated_field& each : correlated) add_correlation(file, each);
    whole.commit();
    return tables;
}

std::vector<link_source> link_finder::links_of(const event_table& type) {
    const std::vector<pubsub::field_info>& fields = type.schema->fields;
    std::vector<link_source> links;
    rows_.for_each_row({type.name}, [&] {
        const auto field = std::ranges::find(fields, rows_.text(0), &pubsub::field_info::name);
        if (field != fields.end())
            links.push_back({std::string{rows_.text(1)}, static_cast<std::size_t>(field - fields.begin())});
    });
    return links;
}

// SQLite has no NaN and no unsigned integer. As text they keep their values, and sort after all numbers.
sql_value to_sql(const pubsub::field_info& field, pubsub::content value, spellings& spelled) {
    if (!value.present()) return {};
    if (field.kind == field_kind::text) return value.text();
    if (field.kind == field_kind::real)
        return value.number == pubsub::last_ordinal ? sql_value{"NaN"} : pubsub::real_at(value.number);
    if (field.kind == field_kind::natural || field.kind == field_kind::list) {
        if (value.number < pubsub::sign_bit) return static_cast<std::int64_t>(value.number);
        return spelled.emplace_front(fmt::format("{:020}", value.number));
    }
    for (const auto& [name, number] : field.enumerators) {
        if (number == pubsub::integer_at(value.number)) return name;
    }
    return pubsub::integer_at(value.number);
}

found_field from_sql(const pubsub::field_info& field, const sql_value& value, const database& file) {
    const pubsub::content found = content_of(field, value, file);
    if (field.kind == field_kind::text) return {&field, found.present(), 0, std::string{found.text()}};
    return {&field, found.present(), found.number};
}

pubsub::content content_of(const pubsub::field_info& field, const sql_value& value, const database& file) {
    if (std::holds_alternative<std::monostate>(value)) return {};
    const auto* const text = std::get_if<std::string_view>(&value);
    if (text != nullptr && field.kind == field_kind::text) return pubsub::content::of_text(*text);
    if (const auto ordinal = ordinal_in(field, value)) return pubsub::content::of_ordinal(*ordinal);
    const auto* const integer = std::get_if<std::int64_t>(&value);
    file.fail(fmt::format(
        "it holds {} for the field \"{}\", which that cannot hold",
        text != nullptr ? fmt::format("{:?}", text->substr(0, 80))
                        : (integer != nullptr ? fmt::to_string(*integer) : fmt::to_string(std::get<double>(value))),
        field.name));
}

}  // namespace vigil::history::detail
