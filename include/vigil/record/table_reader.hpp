// Joins a table, which knows a kind of file, to a layout, which knows the events.
#pragma once

#include <vigil/record/layout.hpp>
#include <vigil/record/reader.hpp>
#include <vigil/record/source.hpp>

#include <cstddef>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace vigil::record {
namespace detail {

template <class Table>
concept row_table = requires(Table table) {
    typename Table::options_type;
    { table.next() } -> std::same_as<bool>;
    { table.indexes() } -> std::same_as<std::span<const std::size_t>>;
    { table.read(std::size_t{}, character{}) } -> std::same_as<char>;
};

}  // namespace detail

template <detail::row_table Table, row_layout Layout>
class table_reader : public detail::reader_range<table_reader<Table, Layout>, typename Layout::event_type> {
public:
    table_reader(source input, Layout layout, const typename Table::options_type& options)
        : layout_{std::move(layout)}, table_{std::move(input), options, requests()} {
        auto index = table_.indexes().begin();
        layout_.for_each_cell([&](auto& cell) { cell.index = *index++; });
    }

    // After a bad row it goes on with the row below; after a damaged file or a row past the limit, the input has ended.
    [[nodiscard]] const typename Layout::event_type* next() {
        while (table_.next()) {
            if (layout_.read(table_, event_)) return &event_;
        }
        return nullptr;
    }

    // Where the latest event came from, for errors of your own: throw read_error{reader.where(), "..."}.
    [[nodiscard]] std::size_t line() const { return table_.line(); }
    [[nodiscard]] location where() const { return {table_.file(), line()}; }

    // The lines above the first data row of a CSV file: titles, blank lines and the header.
    [[nodiscard]] std::span<const std::string> preamble() const
        requires requires(const Table& table) { table.preamble(); }
    {
        return table_.preamble();
    }

private:
    std::vector<detail::column_request> requests() {
        std::vector<detail::column_request> all;
        layout_.for_each_cell([&](const auto& cell) { all.push_back(cell.request()); });
        return all;
    }

    Layout layout_;
    Table table_;
    typename Layout::event_type event_{};
};

}  // namespace vigil::record
