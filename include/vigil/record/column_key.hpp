#pragma once

#include <concepts>
#include <cstddef>
#include <functional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

namespace vigil::record {

// Where a value is: "price", or 3, or {"price", 3} for files that may or may not have a header.
// Positions count from 1, as they do in messages. In JSON a name is a path such as "data.p"; in FIX a position is a
// tag.
struct column_key {
    template <std::convertible_to<std::string_view> Name>
    column_key(const Name& column_name) : name{column_name} {}

    column_key(int column_position) : column_key{"", column_position} {}

    column_key(std::string column_name, int column_position)
        : name{std::move(column_name)}, position{static_cast<std::size_t>(column_position)} {
        if (column_position < 1) throw std::invalid_argument{"vigil::record: column positions count from 1"};
    }

    std::string name;
    std::size_t position = 0;  // 0 if there is only a name
};

namespace detail {

// What a reader needs to know of a column to find it, and to tell a heading from data.
struct column_request {
    column_key key;
    bool numeric = false;
    std::function<bool(std::string_view)> accepts;
};

}  // namespace detail
}  // namespace vigil::record
