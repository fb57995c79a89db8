#include <vigil/record/csv/splitter.hpp>

#include <algorithm>
#include <bit>

#include "../ascii.hpp"
#include "../byte_masks.hpp"

namespace vigil::record::detail {
namespace {

static_assert(input_buffer::padding_size >= mask_width);

std::size_t count_line_endings(std::string_view text) {
    std::size_t count = 0;
    for (; !text.empty(); text.remove_prefix(first_line_size(text))) {
        if (is_line_ending(text[first_line_size(text) - 1])) ++count;
    }
    return count;
}

std::size_t find_closing_quote(std::string_view text, std::size_t from) {
    std::size_t quote = text.find('"', from);
    while (quote != std::string_view::npos && text.substr(quote).starts_with("\"\"")) quote = text.find('"', quote + 2);
    return quote;
}

}  // namespace

// The common row: no quotes, and a line feed before the end of the text. Returns 0 for any other.
std::size_t csv_splitter::split_unquoted(const char* row) {
    const char* field = row;
    std::size_t count = 0;
    bool has_spaces = false;

    for (const char* block = row;; block += mask_width) {
        if (fields_.size() <= count + mask_width) fields_.resize(2 * (count + mask_width));
        std::string_view* const fields = fields_.data();
        auto [delimiters, low] = classify(block, delimiter_);

        const char* stop = nullptr;
        for (low &= ~delimiters; low != 0; low &= low - 1) {
            const char* byte = block + std::countr_zero(low);
            if (is_line_ending(*byte) || *byte == '"') {
                stop = byte;
                delimiters &= low ^ (low - 1);  // those before the stop
                break;
            }
            has_spaces = true;
        }
        for (; delimiters != 0; delimiters &= delimiters - 1) {
            const char* end = block + std::countr_zero(delimiters);
            fields[count++] = {field, end};
            field = end + 1;
        }
        if (stop == nullptr) continue;

        const char* line_feed = *stop == '\r' ? stop + 1 : stop;
        if (*line_feed != '\n') return 0;
        fields[count++] = {field, stop};
        if (has_spaces && trim_spaces_) std::transform(fields, fields + count, fields, trim);
        count_ = count;
        return static_cast<std::size_t>(line_feed + 1 - row);
    }
}

csv_splitter::outcome csv_splitter::split_any(std::string_view text, bool complete) {
    constexpr outcome needs_more_text{};
    std::size_t at = 0;
    std::size_t lines = 1;
    count_ = 0;
    unescaped_size_ = 0;

    const auto at_field_end = [&] { return at == text.size() || text[at] == delimiter_ || is_line_ending(text[at]); };
    const auto skip_spaces = [&] {
        while (trim_spaces_ && !at_field_end() && is_space(text[at])) ++at;
    };
    // A line that runs to the end of the text may go on, even after a carriage return.
    const auto end_line = [&](std::size_t from, const char* problem) {
        const std::size_t bytes = from + first_line_size(text.substr(from));
        const bool may_go_on = !complete && bytes == text.size() && !text.substr(from).ends_with('\n');
        return may_go_on ? needs_more_text : outcome{bytes, problem != nullptr ? 1 : lines, problem};
    };

    for (;; ++at) {
        skip_spaces();
        const std::size_t start = at;
        if (text.substr(at).starts_with('"')) {
            const std::size_t closing = find_closing_quote(text, start + 1);
            if (closing == std::string_view::npos)
                return complete ? end_line(0, "expected a closing quote") : needs_more_text;
            at = closing + 1;
            skip_spaces();
            if (!at_field_end()) return end_line(0, "expected the field to end at its closing quote");
            const std::string_view field = text.substr(start + 1, closing - start - 1);
            lines += count_line_endings(field);
            add(unescape(field, text.size()));
        } else {
            for (; !at_field_end(); ++at) {
                if (text[at] == '"') return end_line(0, "expected quotes around a field that contains a quote");
            }
            const std::string_view field = text.substr(start, at - start);
            add(trim_spaces_ ? trim(field) : field);
        }
        if (at == text.size() || text[at] != delimiter_) return end_line(at, nullptr);
    }
}

std::string_view csv_splitter::unescape(std::string_view field, std::size_t row_limit) {
    if (field.find('"') == std::string_view::npos) return field;
    // Room for the whole row, so that its earlier fields never move, and padding as the text has.
    unescaped_.resize(std::max(unescaped_.size(), row_limit + input_buffer::padding_size));
    const std::size_t start = unescaped_size_;
    for (std::size_t i = 0; i < field.size(); i += field[i] == '"' ? 2U : 1U) unescaped_[unescaped_size_++] = field[i];
    return {unescaped_.data() + start, unescaped_size_ - start};
}

void csv_splitter::add(std::string_view field) {
    if (count_ == fields_.size()) fields_.emplace_back();
    fields_[count_++] = field;
}

}  // namespace vigil::record::detail
