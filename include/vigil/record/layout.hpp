// A layout says how a row becomes an event: columns() for one type of event, and one_of() for several.
#pragma once

#include <vigil/record/column.hpp>

#include <boost/mp11/algorithm.hpp>

#include <concepts>
#include <cstddef>
#include <initializer_list>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <variant>
#include <vector>

namespace vigil::record {

template <class Layout>
concept row_layout = std::default_initializable<typename Layout::event_type> &&
                     requires(Layout layout) { layout.for_each_cell([](auto& /*cell*/) {}); };

template <std::default_initializable Event, mapped_column... Columns>
class struct_layout {
public:
    using event_type = Event;

    explicit struct_layout(Columns... columns) : columns_{std::move(columns)...} {}

    void for_each_cell(auto visit) {
        std::apply([&](auto&... column) { (visit(column.cell), ...); }, columns_);
    }

    void read(auto& row, Event& event) {
        row.require_width(width_);
        std::apply([&](const auto&... column) { (column.read(row, event), ...); }, columns_);
        width_ = row.width();
    }

private:
    std::tuple<Columns...> columns_;
    std::size_t width_ = 0;  // of the earlier rows of this type: a row with another has its values in the wrong places
};

// Members that are not listed keep their default values, and columns that are not listed are ignored.
template <std::default_initializable Event, mapped_column... Columns>
[[nodiscard]] auto columns(Columns... mappings) {
    return struct_layout<Event, Columns...>{std::move(mappings)...};
}

template <row_layout Layout>
struct alternative {
    std::vector<std::string> tags;
    Layout layout;
};

template <row_layout Layout>
[[nodiscard]] alternative<Layout> when(std::initializer_list<std::string_view> tags, Layout layout) {
    return {{tags.begin(), tags.end()}, std::move(layout)};
}

template <row_layout Layout>
[[nodiscard]] alternative<Layout> when(std::string_view tag, Layout layout) {
    return when({tag}, std::move(layout));
}

template <row_layout... Layouts>
class variant_layout {
public:
    using event_type = boost::mp11::mp_unique<std::variant<typename Layouts::event_type...>>;

    explicit variant_layout(column_key key, alternative<Layouts>... alternatives)
        : tag_{std::move(key), {}}, layouts_{std::move(alternatives.layout)...} {
        std::size_t index = 0;
        for (const auto* tags : {&alternatives.tags...}) {
            for (const std::string& tag : *tags) tag_.format.add(tag, index);
            ++index;
        }
    }

    void for_each_cell(auto visit) {
        visit(tag_);
        std::apply([&](auto&... layout) { (layout.for_each_cell(visit), ...); }, layouts_);
    }

    void read(auto& row, event_type& event) {
        boost::mp11::mp_with_index<sizeof...(Layouts)>(row.read(tag_.index, tag_.format), [&](auto index) {
            using chosen = boost::mp11::mp_at<boost::mp11::mp_list<Layouts...>, decltype(index)>;
            std::get<index>(layouts_).read(row, event.template emplace<typename chosen::event_type>());
        });
    }

private:
    detail::cell<named<std::size_t>> tag_;
    std::tuple<Layouts...> layouts_;
};

// one_of("action", when("A", columns<Add>(...)), when({"T", "F"}, columns<Trade>(...))) gives a std::variant.
// A tag that is not listed is an error.
template <row_layout... Layouts>
    requires(sizeof...(Layouts) > 0)
[[nodiscard]] auto one_of(column_key key, alternative<Layouts>... alternatives) {
    return variant_layout<Layouts...>{std::move(key), std::move(alternatives)...};
}

}  // namespace vigil::record
