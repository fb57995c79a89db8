// The wanted values of a JSON document as a tree, so that one pass finds them all.
#pragma once

#include <vigil/record/column_key.hpp>
#include <vigil/record/format/numbers.hpp>

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace vigil::record::detail {

struct json_path {
    std::string key{};
    std::optional<std::size_t> element{};  // the key as an index into an array
    std::optional<std::size_t> slot{};     // if this value is itself wanted
    std::vector<json_path> children{};

    // "data.p" is a path, but some files have the dot in the key itself. A position is for a line that is an array.
    void add(const column_key& wanted, std::size_t its_slot) {
        if (wanted.position != 0) child(std::to_string(wanted.position - 1)).slot = its_slot;
        if (wanted.name.empty()) return;
        child(wanted.name).slot = its_slot;

        json_path* parent = this;
        std::string_view rest = wanted.name;
        for (std::size_t dot = 0; (dot = rest.find('.')) != std::string_view::npos; rest.remove_prefix(dot + 1)) {
            parent = &parent->child(rest.substr(0, dot));
        }
        parent->child(rest).slot = its_slot;
    }

private:
    json_path& child(std::string_view name) {
        const auto found = std::ranges::find(children, name, &json_path::key);
        if (found != children.end()) return *found;
        return children.emplace_back(json_path{std::string{name}, parse_number<std::size_t>(name)});
    }
};

}  // namespace vigil::record::detail
