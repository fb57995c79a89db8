// Strings, characters, and values that are written as names.
#pragma once

#include <vigil/record/format/digits.hpp>

#include <array>
#include <concepts>
#include <cstddef>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace vigil::record {
namespace detail {

class name_list {
public:
    void add(std::string_view name) { names_.emplace_back(name); }

    [[nodiscard]] std::optional<std::size_t> find_exactly(std::string_view text) const {
        for (std::size_t i = 0; i < names_.size(); ++i) {
            // Most names differ in their first byte, and many have no other: both cases avoid a call to memcmp.
            const std::string_view name = names_[i];
            if (name.size() == text.size() && !name.empty() && name[0] == text[0] &&
                (name.size() == 1 || name == text)) {
                return i;
            }
        }
        return std::nullopt;
    }

    // Letter case is ignored, unless it is all that tells two names apart. "1.0" and "+1" match the name "1".
    [[nodiscard]] std::optional<std::size_t> find(std::string_view text) const {
        auto index = find_exactly(text);
        if (index.has_value()) return index;
        return find_loosely(text);
    }

    [[nodiscard]] std::string describe() const;

private:
    [[nodiscard]] std::optional<std::size_t> find_loosely(std::string_view text) const;

    std::vector<std::string> names_;
};

}  // namespace detail

struct any_text {
    [[nodiscard]] std::optional<std::string> parse(std::string_view text) const { return std::string{text}; }
    [[nodiscard]] std::string expected(std::string_view /*found*/) const { return "text"; }
};

struct character {
    [[nodiscard]] std::optional<char> parse(std::string_view text) const {
        return text.size() == 1 ? std::optional{text[0]} : std::nullopt;
    }
    bool parse_quickly(detail::padded_view field, char& value) const {
        value = *field.text.data();
        return field.text.size() == 1;
    }
    [[nodiscard]] std::string expected(std::string_view /*found*/) const { return "one character"; }
};

// For char[Size] and std::array<char, Size>. Text may fill the array, so it need not end with a zero.
template <std::size_t Size>
struct char_array {
    char padding = '\0';

    [[nodiscard]] std::optional<std::array<char, Size>> parse(std::string_view text) const {
        if (text.size() > Size) return std::nullopt;
        std::array<char, Size> value;
        value.fill(padding);
        text.copy(value.data(), Size);
        return value;
    }
    [[nodiscard]] std::string expected(std::string_view /*found*/) const {
        return "text of at most " + std::to_string(Size) + " bytes";
    }
};

// named<Side>{{"B", Side::buy}, {"S", Side::sell}}
template <class Value>
class named {
public:
    named(std::initializer_list<std::pair<std::string_view, Value>> entries = {}) {
        for (const auto& [name, value] : entries) add(name, value);
    }

    void add(std::string_view name, Value value) {
        names_.add(name);
        values_.push_back(std::move(value));
    }

    [[nodiscard]] std::optional<Value> parse(std::string_view text) const {
        if (const auto index = names_.find(text)) return values_[*index];
        return std::nullopt;
    }
    VIGIL_INLINE bool parse_quickly(detail::padded_view field, Value& value) const
        requires std::default_initializable<Value>
    {
        const auto index = names_.find_exactly(field.text);
        if (index) value = values_[*index];
        return index.has_value();
    }
    [[nodiscard]] std::string expected(std::string_view /*found*/) const { return names_.describe(); }

private:
    detail::name_list names_;
    std::vector<Value> values_;
};

}  // namespace vigil::record
