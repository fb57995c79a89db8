// A layout says how a row becomes an event: columns() for one type of event, and one_of() for several.
#pragma once

#include <vigil/record/column.hpp>

#include <boost/mp11/algorithm.hpp>

#include <concepts>
#include <cstddef>
#include <initializer_list>
#include <optional>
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

template <std::default_initializable Event, detail::mapped_column... Columns>
class struct_layout {
public:
    using event_type = Event;

    explicit struct_layout(Columns... columns) : columns_{std::move(columns)...} {}

    void for_each_cell(auto visit) {
        std::apply([&](auto&... column) { (visit(column.cell), ...); }, columns_);
    }

    // Whether the row gave an event, which here it always does.
    bool read(auto& row, Event& event) {
        constexpr bool has_width = requires { row.width(); };
        if constexpr (has_width) row.require_width(width_);
        if (!read_quickly(row, event, std::index_sequence_for<Columns...>{}, typename Columns::peeked{}...))
            [[unlikely]] {
            std::apply([&](const auto&... column) { (column.read(row, event), ...); }, columns_);
        }
        if constexpr (has_width) width_ = row.width();
        return true;
    }

private:
    template <std::size_t... Is>
    VIGIL_INLINE bool read_quickly([[maybe_unused]] auto& row, [[maybe_unused]] Event& event,
                                   std::index_sequence<Is...>, typename Columns::peeked... values) const {
        if (!(std::get<Is>(columns_).peek(row, values) && ...)) return false;
        (std::get<Is>(columns_).keep(row, values, event), ...);
        return true;
    }

    std::tuple<Columns...> columns_;
    std::size_t width_ = 0;  // of the earlier rows of this type: a row with another has its values in the wrong places
};

// Members that are not listed keep their default values, and columns that are not listed are ignored.
template <std::default_initializable Event, detail::mapped_column... Columns>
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

namespace detail {

// Reads a tag as the number of its alternative.
struct tag_format {
    static constexpr std::size_t ignored = ~std::size_t{0};

    name_list tags;
    std::vector<std::size_t> alternatives;
    bool match_case = false;
    bool ignore_others = false;

    [[nodiscard]] std::optional<std::size_t> parse(std::string_view text) const {
        if (const auto index = match_case ? tags.find_exactly(text) : tags.find(text)) return alternatives[*index];
        // A tag with spaces round it is refused, so that the reader tries it again without them.
        const bool is_bare = !text.empty() && text.front() != ' ' && text.back() != ' ';
        return ignore_others && is_bare ? std::optional{ignored} : std::nullopt;
    }
    VIGIL_INLINE bool parse_quickly(padded_view field, std::size_t& alternative) const {
        const auto index = tags.find_exactly(field.text);
        if (index) alternative = alternatives[*index];
        return index.has_value();
    }
    [[nodiscard]] std::string expected(std::string_view /*found*/) const { return tags.describe(); }
};

}  // namespace detail

template <row_layout... Layouts>
class variant_layout {
public:
    using event_type = boost::mp11::mp_unique<std::variant<typename Layouts::event_type...>>;

    explicit variant_layout(column_key key, alternative<Layouts>... alternatives)
        : tag_{std::move(key), {}}, layouts_{std::move(alternatives.layout)...} {
        std::size_t index = 0;
        for (const auto* tags : {&alternatives.tags...}) {
            for (const std::string& tag : *tags) {
                tag_.format.tags.add(tag);
                tag_.format.alternatives.push_back(index);
            }
            ++index;
        }
    }

    void for_each_cell(auto visit) {
        visit(tag_);
        std::apply([&](auto&... layout) { (layout.for_each_cell(visit), ...); }, layouts_);
    }

    // The same layout, but it passes over rows whose tag is not listed.
    [[nodiscard]] variant_layout ignoring_others() const {
        variant_layout lenient = *this;
        lenient.tag_.format.ignore_others = true;
        return lenient;
    }

    template <class Row>
    bool read(Row& row, event_type& event) {
        tag_.format.match_case = requires { requires Row::tags_match_case; };
        std::size_t number = 0;
        if (!tag_.read_quickly(row, number)) number = row.read(tag_.index, tag_.format);
        if (number == detail::tag_format::ignored) return false;
        return boost::mp11::mp_with_index<sizeof...(Layouts)>(number, [&](auto index) {
            using chosen = boost::mp11::mp_at<boost::mp11::mp_list<Layouts...>, decltype(index)>;
            return std::get<index>(layouts_).read(row, event.template emplace<typename chosen::event_type>());
        });
    }

private:
    detail::cell<detail::tag_format> tag_;
    std::tuple<Layouts...> layouts_;
};

// one_of("action", when("A", columns<Add>(...)), when({"T", "F"}, columns<Trade>(...))) gives a std::variant.
// A tag that is not listed is an error, unless you add .ignoring_others().
template <row_layout... Layouts>
    requires(sizeof...(Layouts) > 0)
[[nodiscard]] auto one_of(column_key key, alternative<Layouts>... alternatives) {
    return variant_layout<Layouts...>{std::move(key), std::move(alternatives)...};
}

}  // namespace vigil::record
