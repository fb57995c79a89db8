#include <fmt/format.h>
#include <simdjson.h>

#include <algorithm>
#include <array>
#include <utility>
#include <vigil/core/time.hpp>
#include <vigil/record/error.hpp>
#include <vigil/record/format/numbers.hpp>
#include <vigil/record/json/tree.hpp>
#include <vigil/record/source.hpp>

#include "../ascii.hpp"

namespace vigil::record::detail {

constexpr std::string_view json_origin = "JSON";

struct json_tree_builder {
    static void fill(json_node& node, simdjson::dom::element value) {
        if (simdjson::dom::object object; value.get(object) == simdjson::SUCCESS) {
            node.kind_ = json_node::kind::object;
            node.text_ = "{...}";
            for (const auto& [key, member] : object) {
                json_node& child = node.children_.emplace_back();
                child.key_ = key;
                child.path_ = fmt::format("{}{}{}", node.path_, node.path_.empty() ? "" : ".", key.substr(0, 64));
                fill(child, member);
            }
        } else if (simdjson::dom::array array; value.get(array) == simdjson::SUCCESS) {
            node.kind_ = json_node::kind::array;
            node.text_ = "[...]";
            for (const simdjson::dom::element element : array) {
                json_node& child = node.children_.emplace_back();
                child.path_ = fmt::format("{}[{}]", node.path_, node.children_.size() - 1);
                fill(child, element);
            }
        } else {
            node.kind_ = value.is_null() ? json_node::kind::null : json_node::kind::scalar;
            node.text_ = value.is_string() ? std::string{value.get_string().value()}
                         : value.type() == simdjson::dom::element_type::DOUBLE
                             ? fmt::format("{}", value.get_double().value())
                             : simdjson::minify(value);
        }
    }
};

json_node json_node::parse(std::string_view text) {
    constexpr std::size_t most_bytes = std::size_t{16} << 20U;
    constexpr std::size_t most_depth = 16;
    const location whole{std::string{json_origin}};
    if (text.size() > most_bytes) throw read_error{whole, "expected at most 16 MiB"};

    std::string decoded;
    source input = source::text(std::string{text}, whole.file);
    for (auto block = input.next_block(); !block.empty() && decoded.size() <= most_bytes; block = input.next_block())
        decoded += block;

    json_node root;
    try {
        simdjson::dom::parser parser{most_bytes};
        if (const auto failed = parser.allocate(decoded.size(), most_depth)) throw simdjson::simdjson_error{failed};
        json_tree_builder::fill(root, parser.parse(decoded).value());
    } catch (const simdjson::simdjson_error& error) {
        throw read_error{
            whole, fmt::format("{} ({})", mismatch("one JSON object, at most 16 levels deep", decoded), error.what())};
    }
    return root;
}

std::string_view json_node::scalar() const {
    if (kind_ != kind::scalar) refuse("a number, text, true or false");
    return trim(text_);
}

// A bare number is refused: nothing would show that it was meant in another unit.
std::chrono::nanoseconds json_node::duration() const {
    constexpr std::array<std::pair<std::string_view, long double>, 7> units{
        {{"ns", 1}, {"us", 1e3L}, {"ms", 1e6L}, {"s", 1e9L}, {"min", 60e9L}, {"h", 3600e9L}, {"d", 86400e9L}}};
    const std::string_view text = scalar();
    const std::size_t split = std::min(text.find_first_not_of("-0123456789."), text.size());
    const auto billionths = parse_scaled<9, excess_decimals::must_be_zero>(text.substr(0, split));
    for (const auto& [unit, length] : units) {
        if (!billionths || !equal_ignoring_case(unit, trim(text.substr(split)))) continue;
        return vigil::detail::to_nanoseconds(
            std::chrono::duration<long double, std::nano>{*billionths * length / 1e9L});
    }
    refuse("a duration with its unit (ns, us, ms, s, min, h or d), such as \"30s\"");
}

std::span<const json_node> json_node::elements() const {
    if (kind_ != kind::array) refuse("an array");
    return children_;
}

std::vector<const json_node*> json_node::members(std::span<const std::string_view> names) const {
    if (kind_ != kind::object) refuse("an object");
    std::vector<const json_node*> values(names.size());
    for (const json_node& child : children_) {
        auto name = std::ranges::find(names, child.key_);
        const auto is_alike = [&](std::string_view each) { return equal_as_names(each, child.key_); };
        if (name == names.end() && std::ranges::count_if(names, is_alike) == 1)
            name = std::ranges::find_if(names, is_alike);
        if (name == names.end()) {
            throw read_error{{std::string{json_origin}, 0, 0, child.path_},
                             mismatch(fmt::format("one of the keys {}", fmt::join(names, ", ")), child.key_)};
        }
        if (std::exchange(values[static_cast<std::size_t>(name - names.begin())], &child) != nullptr)
            child.refuse("this key only once");
    }
    return values;
}

void json_node::refuse(std::string_view expected) const {
    throw read_error{{std::string{json_origin}, 0, 0, path_}, mismatch(expected, text_)};
}

}  // namespace vigil::record::detail
