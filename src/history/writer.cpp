#include "writer.hpp"

#include <algorithm>

namespace vigil::history::detail {

writer::writer(database& file, const std::vector<event_table>& types) : file_(file), types_(types) {
    for (const event_table& type : types) {
        events_.emplace_back(file, fmt::format("INSERT OR FAIL INTO {} ({})", type.table, type.columns),
                             type.schema->fields.size() + 1);
    }
}

void writer::for_each_inserter(void (inserter::*call)()) {
    for (inserter* each : {&entries_, &links_}) (each->*call)();
    for (inserter& each : events_) (each.*call)();
}

void writer::write(const batch& entries) {
    transaction whole{file_};
    for_each_inserter(&inserter::start);
    unsorted_links_.clear();
    spelled_.clear();
    links_of_type_.clear();
    for (const event_table& type : types_) links_of_type_.push_back(correlations_.links_of(type));
    for (const auto& [rule, steps] : entries.rules) {
        add_rule_.run({rule, "", ""});
        for (const pubsub::step_info& step : steps)
            add_rule_.run({rule, step.name, std::ranges::find(types_, step.type, &event_table::schema)->name});
    }

    // No number is used twice, so the rows of an entry that was deleted by hand can never be taken for another's.
    entry_ = file_.number("SELECT last_entry FROM numbering");
    for (batch_reader in{entries}; !in.done();) {
        ++entry_;
        position_ = 0;
        const auto time = static_cast<std::int64_t>(in.number());
        const std::uint64_t type = in.number();
        if (type == match_mark) {
            write_match(in, time);
        } else {
            entries_.add({entry_, time, 0, types_[type].name, {}, {}});
            write_event(in, type);
        }
    }

    // In the order of their table, they touch each of its pages once.
    std::ranges::sort(unsorted_links_,
                      [](const auto& a, const auto& b) { return a[1] != b[1] ? a[1] < b[1] : a[2] < b[2]; });
    for (const auto& link : unsorted_links_) links_.add(link);
    for_each_inserter(&inserter::finish);

    if (const gap& lost = entries.lost; lost.lost != 0)
        add_gap_.run({to_sql(lost.first), to_sql(lost.last), static_cast<std::int64_t>(lost.lost)});
    set_last_entry_.run({entry_});
    whole.commit();
}

void writer::write_event(batch_reader& in, std::size_t type) {
    row_.assign(1, entry_);
    for (const pubsub::field_info& field : types_[type].schema->fields) {
        const pubsub::content value = in.field(field.kind);
        row_.push_back(to_sql(field, value, spelled_));
        write_elements(in, field, value, field.name);
    }
    events_[type].add(row_);
    note_links(type);
}

void writer::write_match(batch_reader& in, std::int64_t time) {
    entries_.add({entry_, time, 1, in.text(), in.text(), in.text()});
    for (std::uint64_t events = in.number(); events > 0; --events) {
        const std::string_view step = in.text();
        const std::size_t type = in.number();
        add_step_.run({entry_, ++position_, step, types_[type].name});
        row_.assign(1, entry_);
        write_items(in, *types_[type].schema, {}, &row_);
        note_links(type);
    }
}

// Adds the type's own values to `own`, if there is one.
void writer::write_items(batch_reader& in, const pubsub::schema& type, const std::string& path,
                         std::vector<sql_value>* own) {
    for (const pubsub::field_info& field : type.fields) {
        const pubsub::content value = in.field(field.kind);
        const std::string name = pubsub::path_to(path, field.name);
        const sql_value written = to_sql(field, value, spelled_);
        if (own != nullptr) own->push_back(written);
        if (value.present()) add_item_.run({entry_, position_, name, written});
        write_elements(in, field, value, name);
    }
}

void writer::write_elements(batch_reader& in, const pubsub::field_info& field, pubsub::content list,
                            const std::string& path) {
    if (field.kind != pubsub::field_kind::list) return;
    for (std::size_t i = 0; i < list.number; ++i) write_items(in, field.elements(), element_path(path, i), nullptr);
}

void writer::note_links(std::size_t type) {
    for (const link_source& each : links_of_type_[type]) {
        const sql_value& id = row_[each.field + 1];
        if (!std::holds_alternative<std::monostate>(id)) unsorted_links_.push_back({each.correlation, id, entry_});
    }
}

}  // namespace vigil::history::detail
