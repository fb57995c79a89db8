// Writes matches in the format that the command line chose.
#pragma once

#include <stdexcept>
#include <variant>
#include <vigil/cli/report.hpp>
#include <vigil/record/matches.hpp>
#include <vigil/rule/format.hpp>

namespace vigil::cli::detail {

class text_match_writer {
public:
    explicit text_match_writer(record::sink output) : output_{std::move(output)} {}

    void write(const auto& match) { output_.write(vigil::detail::describe_match(match) + '\n'); }

private:
    record::sink output_;
};

template <class Binding>
using event_of = vigil::detail::types<typename Binding::name::event>;

// The types of event that these rules' matches can hold.
template <class... Rules>
using bound_events = vigil::detail::distinct<
    vigil::detail::flat_map<vigil::detail::joined<typename Rules::pattern_type::binds...>, event_of>>;

// A std::variant of the writers that these events allow, holding the chosen one.
template <class... Events>
auto open_writer(const options& chosen, vigil::detail::types<Events...>) {
    if constexpr ((vigil::detail::reflected<Events> && ...)) {
        using csv_writer = record::csv_match_writer<Events...>;
        using writer = std::variant<text_match_writer, record::jsonl_match_writer, csv_writer>;
        if (chosen.format == match_format::jsonl) return writer{record::jsonl_match_writer{open_output(chosen)}};
        if (chosen.format == match_format::csv) return writer{csv_writer{open_output(chosen)}};
        return writer{text_match_writer{open_output(chosen)}};
    } else {
        if (chosen.format == match_format::jsonl || chosen.format == match_format::csv) {
            throw std::invalid_argument{"this program's events are not described, so its only --format is text"};
        }
        return std::variant<text_match_writer>{text_match_writer{open_output(chosen)}};
    }
}

// The callback that the command line adds to each rule.
template <class Writer>
struct write_match {
    Writer* writer;  // null when no matches are wanted

    void operator()(const auto& match) const {
        if (writer != nullptr) write(match);
    }

    [[gnu::noinline]] void write(const auto& match) const {
        std::visit([&](auto& format) { format.write(match); }, *writer);
    }
};

}  // namespace vigil::cli::detail
