#include "query.hpp"

#include <algorithm>
#include <deque>
#include <limits>
#include <map>
#include <span>

#include "sieve.hpp"

namespace vigil::history::detail {
namespace {

using pubsub::content;
using pubsub::relation;

// The listed types first, as a selection expects, and then the rules that the file knows.
struct catalogue {
    std::vector<pubsub::source> sources;
    std::map<std::string, std::vector<pubsub::step_info>> steps;

    catalogue(database& file, const std::vector<event_table>& types) {
        for (const event_table& type : types) sources.emplace_back(*type.schema).names.push_back(type.name);
        statement rules{file, "SELECT rule, step, type FROM rules"};
        rules.for_each_row({}, [&] {
            auto& of_rule = steps[std::string{rules.text(0)}];
            const auto type = std::ranges::find(types, rules.text(2), &event_table::name);
            if (type != types.end()) of_rule.push_back({std::string{rules.text(1)}, type->schema});
        });
        for (const auto& [rule, of_rule] : steps)
            sources.emplace_back(rule, pubsub::schema_of<pubsub::match_facts>(), of_rule);
    }
};

class query_text {
public:
    query_text(database& file, const std::vector<event_table>& types, const catalogue& known)
        : file_(file), types_(types), known_(known) {}

    const std::string& sql() const { return sql_; }
    std::span<const sql_value> parameters() const { return parameters_; }

    void select(const pubsub::selection& wanted, const scope& within) {
        add("SELECT e.entry, time, is_match, name, key, instance FROM ");
        within.about ? add_links(*within.about) : add("entries e WHERE ");
        // A + keeps SQLite from the index of names, where that of times or the entries' own order is better.
        add_sources(wanted, within.from || within.to ? "+name" : "name");
        if (within.from) add(" AND time >= ?", {to_sql(*within.from)});
        if (within.to) add(" AND time < ?", {to_sql(*within.to)});
        const std::string number = within.about ? "l.entry" : (within.from && within.to ? "+e.entry" : "e.entry");
        if (within.after) add(fmt::format(" AND {} {} ?", number, within.newest_first ? '<' : '>'), {*within.after});
        add(fmt::format(" ORDER BY {}{}", number, within.newest_first ? " DESC" : ""));
        constexpr std::size_t most = std::numeric_limits<std::int64_t>::max();
        if (within.limit) add(" LIMIT ?", {static_cast<std::int64_t>(std::min(*within.limit, most))});
    }

private:
    void add(std::string_view text, std::initializer_list<sql_value> values = {}) {
        sql_ += text;
        parameters_.insert(parameters_.end(), values);
    }

    // As a balanced tree, since SQLite limits the depth of an expression.
    void add_any_of(std::span<const pubsub::source* const> sources, const auto& add_one) {
        if (sources.size() == 1) return add_one(sources.front());
        add("(");
        add_any_of(sources.first(sources.size() / 2), add_one);
        add(" OR ");
        add_any_of(sources.subspan(sources.size() / 2), add_one);
        add(")");
    }

    sql_value value_of(const pubsub::term& of) {
        const content value =
            of.on_text ? content::of_text(spelled_.emplace_front(of.text)) : content::of_ordinal(of.range.low);
        return to_sql(*of.field.info, value, spelled_);
    }

    void add_links(const correlation_id& about) {
        link_finder correlations{file_};
        std::vector<std::string> names;
        std::string problem;
        std::optional<sql_value> id;  // NULL if no field can have this value
        for (const event_table& type : types_) {
            for (const link_source& link : correlations.links_of(type)) {
                if (names.emplace_back(link.correlation) != about.correlation) continue;
                const pubsub::field_info& field = type.schema->fields[link.field];
                const auto equal = pubsub::bind({field.name, relation::equal, about.id}, {&field}, problem);
                if (equal) id = equal->range.empty() ? id.value_or(sql_value{}) : value_of(*equal);
            }
        }
        if (!id) {
            pubsub::refuse(!problem.empty()
                               ? problem
                               : fmt::format("there is no correlation \"{}\"; there are: {}", about.correlation,
                                             pubsub::listed({names.begin(), names.end()})));
        }
        add("links l CROSS JOIN entries e ON e.entry = l.entry WHERE correlation = ? AND id = ? AND ",
            {about.correlation, *id});
    }

    void add_sources(const pubsub::selection& wanted, std::string_view name) {
        std::vector<const pubsub::source*> all;
        all.reserve(known_.sources.size());
        for (const pubsub::source& each : known_.sources) all.push_back(&each);
        const std::vector<const pubsub::source*> covered = wanted.check<pubsub::match_facts>(all);
        const bool is_unfiltered = wanted.content.comparisons() == 0 && !wanted.content.alternatives().empty();
        if (wanted.name.empty() && wanted.types.empty() && is_unfiltered)
            return add("is_match IN (?, ?)", {wanted.events ? 0 : 1, wanted.matches ? 1 : 0});

        add_any_of(covered, [&](const pubsub::source* from) {
            const event_table* const type =
                from->is_rule ? nullptr : &types_[static_cast<std::size_t>(from - all.front())];
            add(fmt::format("({} = ? AND is_match = ?", covered.size() > 1 ? "+name" : name),
                {from->is_rule ? from->names.front() : type->name, from->is_rule ? 1 : 0});
            if (!is_unfiltered) {
                add(from->is_rule
                        ? " AND ("
                        : fmt::format(" AND EXISTS (SELECT 1 FROM {} t WHERE _entry = e.entry AND ", type->table));
                add_filter(wanted.content, *from);
                add(")");
            }
            add(")");
        });
    }

    void add_filter(const filter& wanted, const pubsub::source& from) {
        constexpr std::size_t most_fields = 120;  // a function of SQLite's may have 127 arguments
        if (sieves_.empty()) {
            file_.define_passes([this](std::span<const sql_value> values) {
                return sieves_[static_cast<std::size_t>(std::get<std::int64_t>(values[0]))].passes(values.subspan(1),
                                                                                                   file_);
            });
        }
        add(fmt::format("passes({}", sieves_.size()));
        const std::span<const pubsub::field_ref> fields = sieves_.emplace_back(wanted, from).fields();
        if (fields.size() > most_fields)
            pubsub::refuse(fmt::format("a query of the history may read {} fields of a type or a rule", most_fields));
        for (const pubsub::field_ref& field : fields) {
            add(", ");
            add_field(field, from);
        }
        add(")");
    }

    void add_field(const pubsub::field_ref& field, const pubsub::source& from) {
        const std::string& name = field.info->name;
        if (!from.is_rule) return add("t." + identifier(name));
        if (field.part == 0) return add(name == "rule" ? "e.name" : "e." + identifier(name));
        add("(SELECT value FROM items WHERE entry = e.entry AND field = ? AND position = "
            "(SELECT max(position) FROM steps WHERE entry = e.entry AND step = ?))",
            {name, known_.steps.at(from.names.front())[field.part - 1].name});
    }

    database& file_;
    const std::vector<event_table>& types_;
    const catalogue& known_;
    std::string sql_;
    std::vector<sql_value> parameters_;
    spellings spelled_;
    std::deque<sieve> sieves_;
};

// Reads the events of an entry.
class event_finder {
public:
    event_finder(database& file, const std::vector<event_table>& types) : file_(file), types_(types) {
        for (const event_table& type : types)
            row_of_.emplace_back(file, fmt::format("SELECT {} FROM {} WHERE _entry = ?", type.columns, type.table));
    }

    void fill(found_entry& entry) {
        entry_ = entry.number;
        position_ = 0;
        if (!entry.is_match) return add_lone_event(entry);
        steps_.for_each_row({entry_}, [&] {
            position_ = steps_.number(0);
            const std::size_t type = number_of(steps_.text(2));
            if (type == types_.size()) return;
            entry.events.push_back({std::string{steps_.text(1)}, type});
            add_items(*types_[type].schema, {}, entry.events.back().fields);
        });
    }

private:
    std::size_t number_of(std::string_view type) const {
        return static_cast<std::size_t>(std::ranges::find(types_, type, &event_table::name) - types_.begin());
    }

    void add_lone_event(found_entry& entry) {
        const std::size_t type = number_of(entry.facts.rule);
        if (type == types_.size()) return;
        row_of_[type].for_each_row({entry_}, [&] {
            entry.events.push_back({{}, type});
            std::vector<found_field>& fields = entry.events.back().fields;
            fields.reserve(types_[type].schema->fields.size());
            int column = 0;
            for (const pubsub::field_info& field : types_[type].schema->fields) {
                fields.push_back(from_sql(field, row_of_[type].value(++column), file_));
                add_elements(field.name, fields);
            }
        });
        if (entry.events.empty()) file_.fail(fmt::format("entry {} has no row in {}", entry_, types_[type].table));
    }

    void add_items(const pubsub::schema& type, const std::string& path, std::vector<found_field>& fields) {
        for (const pubsub::field_info& field : type.fields) {
            const std::string name = pubsub::path_to(path, field.name);
            fields.push_back({&field});
            item_.for_each_row({entry_, position_, name},
                               [&] { fields.back() = from_sql(field, item_.value(0), file_); });
            add_elements(name, fields);
        }
    }

    // Those of the last field, if it is a list.
    void add_elements(const std::string& path, std::vector<found_field>& fields) {
        const pubsub::field_info& field = *fields.back().info;
        const std::uint64_t count = field.kind == pubsub::field_kind::list ? fields.back().number : 0;
        if (count > largest_entry)
            file_.fail(fmt::format("entry {} has a list of {} elements, which no entry can", entry_, count));
        for (std::size_t i = 0; i < count; ++i) add_items(field.elements(), element_path(path, i), fields);
    }

    database& file_;
    const std::vector<event_table>& types_;
    std::vector<statement> row_of_;
    statement steps_{file_, "SELECT position, step, type FROM steps WHERE entry = ? ORDER BY position"};
    statement item_{file_, "SELECT value FROM items WHERE entry = ? AND position = ? AND field = ?"};
    std::int64_t entry_ = 0;
    std::int64_t position_ = 0;
};

}  // namespace

void run_query(database& file, const std::vector<event_table>& types, const pubsub::selection& wanted,
               const scope& within, const std::function<void(found_entry&)>& visit) {
    if (!wanted.topic.empty())
        pubsub::refuse("the history is not searched by topic: use where(...) on the fields that make it");

    const catalogue known{file, types};
    query_text text{file, types, known};
    text.select(wanted, within);
    statement entries{file, text.sql()};
    event_finder events{file, types};
    entries.for_each_row(text.parameters(), [&] {
        const auto text_at = [&](int column) { return std::string{entries.text(column)}; };
        found_entry found{entries.number(0),
                          time_from_sql(entries.number(1)),
                          entries.number(2) != 0,
                          {text_at(3), text_at(4), text_at(5)}};
        events.fill(found);
        visit(found);
    });
}

}  // namespace vigil::history::detail
