// Turns a batch into rows: all of it, or none.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "batch.hpp"
#include "inserter.hpp"
#include "layout.hpp"

namespace vigil::history::detail {

class writer {
public:
    writer(database& file, const std::vector<event_table>& types);

    void write(const batch& entries);

private:
    void write_event(batch_reader& in, std::size_t type);
    void write_match(batch_reader& in, std::int64_t time);
    void write_items(batch_reader& in, const pubsub::schema& type, const std::string& path,
                     std::vector<sql_value>* own);
    void write_elements(batch_reader& in, const pubsub::field_info& field, pubsub::content list,
                        const std::string& path);
    void note_links(std::size_t type);
    void for_each_inserter(void (inserter::*call)());

    database& file_;
    const std::vector<event_table>& types_;
    // OR FAIL spares SQLite the journal for undoing one statement: a failure undoes the whole transaction anyway.
    inserter entries_{file_, "INSERT OR FAIL INTO entries", 6};
    inserter links_{file_, "INSERT OR IGNORE INTO links", 3};
    std::vector<inserter> events_;
    statement add_step_{file_, "INSERT INTO steps VALUES (?, ?, ?, ?)"};
    statement add_item_{file_, "INSERT INTO items VALUES (?, ?, ?, ?)"};
    statement add_rule_{file_, "INSERT OR IGNORE INTO rules VALUES (?, ?, ?)"};
    statement add_gap_{file_, "INSERT INTO gaps VALUES (?, ?, ?)"};
    statement set_last_entry_{file_, "UPDATE numbering SET last_entry = ?"};
    link_finder correlations_{file_};

    std::vector<std::vector<link_source>> links_of_type_;
    std::int64_t entry_ = 0;
    std::int64_t position_ = 0;
    std::vector<sql_value> row_;  // the entry's number, and then the fields of one event
    spellings spelled_;
    std::vector<std::array<sql_value, 3>> unsorted_links_;
};

}  // namespace vigil::history::detail
