// A small JSON document, held whole. A value that is not what is asked for is a read_error with its path.
#pragma once

#include <chrono>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace vigil::record::detail {

class json_node {
public:
    [[nodiscard]] static json_node parse(std::string_view text);

    [[nodiscard]] bool is_null() const { return kind_ == kind::null; }
    [[nodiscard]] bool is_array() const { return kind_ == kind::array; }
    [[nodiscard]] std::string_view scalar() const;
    [[nodiscard]] std::chrono::nanoseconds duration() const;
    [[nodiscard]] std::span<const json_node> elements() const;

    // The value for each name, or null. A key that is none of the names is refused.
    [[nodiscard]] std::vector<const json_node*> members(std::span<const std::string_view> names) const;

    [[noreturn]] void refuse(std::string_view expected) const;

private:
    friend struct json_tree_builder;

    enum class kind : std::uint8_t { null, scalar, array, object };

    kind kind_ = kind::null;
    std::string path_;
    std::string key_;
    std::string text_;
    std::vector<json_node> children_;
};

}  // namespace vigil::record::detail
