// Reads a CSV file into structs, one row at a time. docs/reading.md is the manual.
#pragma once

#include <vigil/record/csv/table.hpp>
#include <vigil/record/described.hpp>
#include <vigil/record/layout.hpp>

#include <cstddef>
#include <iterator>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace vigil::record {

// A single-pass range of events. Every failure is a read_error.
template <row_layout Layout>
class csv_reader {
public:
    using event_type = typename Layout::event_type;

    class iterator {
    public:
        using value_type = event_type;
        using difference_type = std::ptrdiff_t;

        explicit iterator(csv_reader& reader) : reader_{&reader}, event_{reader.next()} {}

        const event_type& operator*() const { return *event_; }
        const event_type* operator->() const { return event_; }
        iterator& operator++() {
            event_ = reader_->next();
            return *this;
        }
        void operator++(int) { ++*this; }
        bool operator==(std::default_sentinel_t) const { return event_ == nullptr; }

    private:
        csv_reader* reader_;
        const event_type* event_;
    };

    csv_reader(source input, Layout layout, const csv_options& options = {})
        : layout_{std::move(layout)}, table_{std::move(input), options, requests()} {
        auto index = table_.indexes().begin();
        layout_.for_each_cell([&](auto& cell) { cell.index = *index++; });
    }

    // The next event, valid until the next call, or null at the end.
    // After a bad row it goes on with the row below; after a damaged file or a row past the limit, the input has ended.
    [[nodiscard]] const event_type* next() {
        if (!table_.next()) return nullptr;
        layout_.read(table_, event_);
        return &event_;
    }

    [[nodiscard]] iterator begin() { return iterator{*this}; }
    [[nodiscard]] std::default_sentinel_t end() const { return {}; }

    // Where the latest event came from, for errors of your own: throw read_error{reader.where(), "..."}.
    [[nodiscard]] std::size_t line() const { return table_.line(); }
    [[nodiscard]] location where() const { return {table_.file(), line()}; }

    // The lines above the first data row: titles, blank lines and the header.
    [[nodiscard]] std::span<const std::string> preamble() const { return table_.preamble(); }

private:
    std::vector<column_request> requests() {
        std::vector<column_request> all;
        layout_.for_each_cell([&](const auto& cell) { all.push_back(cell.request()); });
        return all;
    }

    Layout layout_;
    csv_table table_;
    event_type event_{};
};

template <row_layout Layout>
[[nodiscard]] csv_reader<Layout> read_csv(source input, Layout layout, const csv_options& options = {}) {
    return {std::move(input), std::move(layout), options};
}

// For a struct whose members have the names of the columns.
template <std::default_initializable Event>
[[nodiscard]] auto read_csv(source input, const csv_options& options = {}) {
    return read_csv(std::move(input), described<Event>(), options);
}

}  // namespace vigil::record
