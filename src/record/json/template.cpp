#include "template.hpp"

#include <vigil/core/little_endian.hpp>

#include <algorithm>

#include "../ascii.hpp"
#include "../byte_masks.hpp"

namespace vigil::record::detail {
namespace {

using presence = keyed_row::presence;

// In these, a byte outside ASCII is negative.
const char* end_of_string(const char* at) {
    return find_first(at, [](auto c) { return (c == '"') | (c == '\\') | (c < ' '); });
}

const char* end_of_bare(const char* at) {
    return find_first(at, [](auto c) { return (c <= ',') | (c == ':') | ((c | 0x20) >= '{'); });
}

bool is_number_or_boolean(std::string_view token) {
    return is_digit(*token.data()) || *token.data() == '-' || token == "true" || token == "false";
}

}  // namespace

json_template::step& json_template::add_literal(std::string_view literal) {
    constexpr std::size_t word_size = sizeof(std::uint64_t);
    do {
        step& added = steps_.emplace_back();
        added.size = std::min(literal.size(), added.words.size() * word_size);
        for (std::size_t i = 0; i < added.size; ++i) {
            added.words[i / word_size] |= std::uint64_t{static_cast<unsigned char>(literal[i])}
                                          << (8 * (i % word_size));
            added.masks[i / word_size] |= std::uint64_t{0xFF} << (8 * (i % word_size));
        }
        literal.remove_prefix(added.size);
    } while (!literal.empty());
    return steps_.back();
}

std::optional<json_template> json_template::learn(std::string_view line, std::span<const keyed_row::slot> slots) {
    if (!line.ends_with('\n') || line.find('\0') != std::string_view::npos) return std::nullopt;
    json_template form;
    auto unplaced = std::ranges::count_if(slots, [](const auto& slot) { return slot.found != presence::absent; });
    const char* const end = line.data() + line.size();
    const char* literal = line.data();

    for (const char* at = literal; at < end;) {
        const bool is_string = *at == '"';
        const std::string_view token =
            is_string ? std::string_view{at + 1, end_of_string(at + 1)} : std::string_view{at, end_of_bare(at)};
        const char* const token_end = token.data() + token.size();
        if (is_string && *token_end != '"') return std::nullopt;
        at = token_end + (is_string || token.empty() ? 1 : 0);

        const char* const next = std::find_if_not(at, end, is_space);
        const bool is_value = is_string ? next != end && *next != ':' : is_number_or_boolean(token);
        if (!is_value) continue;

        step& added = form.add_literal({literal, token.data()});
        added.value = is_string ? hole::string : hole::bare;
        literal = token_end;
        for (std::size_t index = 0; index < slots.size(); ++index) {
            const auto [value, found] = slots[index];
            if (found == presence::absent || value.text.data() != token.data() || value.text.size() != token.size())
                continue;
            added.slot = index;
            added.found = found;
            --unplaced;
        }
    }
    form.add_literal({literal, end});
    return unplaced == 0 ? std::optional{std::move(form)} : std::nullopt;
}

// No literal or value has a NUL, so this stops at the padding.
std::size_t json_template::match(std::string_view text, std::span<keyed_row::slot> slots) const {
    const char* at = text.data();
    for (const step& next : steps_) {
        const auto differences = [&](std::size_t i) {
            return (vigil::detail::load_little<std::uint64_t>(at + i * sizeof(std::uint64_t)) ^ next.words[i]) &
                   next.masks[i];
        };
        if ((differences(0) | differences(1)) != 0) return 0;
        at += next.size;
        if (next.value == hole::none) continue;

        const std::string_view value{at, next.value == hole::string ? end_of_string(at) : end_of_bare(at)};
        if (next.value == hole::bare && !is_number_or_boolean(value)) return 0;
        if (next.found != presence::absent) slots[next.slot] = {{value}, next.found};
        at += value.size();
    }
    return static_cast<std::size_t>(at - text.data());
}

}  // namespace vigil::record::detail
