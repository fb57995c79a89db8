// A recording that is not in order of time, as one that is.
#pragma once

#include <vigil/record/timeline.hpp>

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace vigil::record {

// Reads all of its input into memory at the first next(). Events of equal times keep their order.
template <event_reader Reader>
class sorted_reader : public detail::reader_range<sorted_reader<Reader>, typename Reader::event_type> {
public:
    explicit sorted_reader(Reader input) : input_{std::move(input)} {}

    [[nodiscard]] const typename Reader::event_type* next() {
        if (!is_sorted_) load();
        return given_ < rows_.size() ? &rows_[order_[given_++].second].event : nullptr;
    }

    [[nodiscard]] location where() const {
        return given_ == 0 ? input_.where() : location{files_[latest().file], latest().line};
    }
    [[nodiscard]] std::optional<timestamp> stamp() const {
        return given_ != 0 && latest().has_stamp ? std::optional{order_[given_ - 1].first} : std::nullopt;
    }

private:
    struct row {
        typename Reader::event_type event;
        std::size_t line;
        unsigned file;
        bool has_stamp;
    };

    [[nodiscard]] const row& latest() const { return rows_[order_[given_ - 1].second]; }

    // If a bad row throws, the next call goes on from there.
    void load() {
        while (const auto* event = input_.next()) {
            location place = input_.where();
            const auto file = static_cast<unsigned>(std::ranges::find(files_, place.file) - files_.begin());
            if (file == files_.size()) files_.push_back(std::move(place.file));
            order_.emplace_back(detail::time_of_latest(input_, *event), rows_.size());
            rows_.push_back({*event, place.line, file, detail::stamp_of(input_).has_value()});
        }
        std::ranges::sort(order_);
        is_sorted_ = true;
    }

    Reader input_;
    std::vector<row> rows_;
    std::vector<std::pair<timestamp, std::size_t>> order_;  // a row's index breaks ties, which makes the sort stable
    std::vector<std::string> files_;
    std::size_t given_ = 0;
    bool is_sorted_ = false;
};

template <event_reader Reader>
[[nodiscard]] sorted_reader<Reader> sorted_by_time(Reader input) {
    return sorted_reader<Reader>{std::move(input)};
}

}  // namespace vigil::record
