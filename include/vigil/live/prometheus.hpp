// A page in Prometheus's text format.
#pragma once

#include <vigil/live/metrics.hpp>

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace vigil::live {

// Names and values. A value may be any text.
using labels = std::vector<std::pair<std::string, std::string>>;

// Series of one name are written together, in whatever order they were added. A name that Prometheus would refuse, a
// series that is there already, or a second type for a name is a std::invalid_argument.
class prometheus_page {
public:
    void add_counter(std::string_view name, std::string_view help, const labels& tags, std::uint64_t value);
    void add_gauge(std::string_view name, std::string_view help, const labels& tags, double value);
    // In seconds, with a bucket for each doubling from 128 ns to 69 s.
    void add_histogram(std::string_view name, std::string_view help, const labels& tags, const histogram& spans);

    [[nodiscard]] std::string text() const;

private:
    struct family {
        std::string name;
        std::string_view type;
        std::string text;
        std::vector<std::string> series;
    };

    std::string& start_series(std::string_view name, std::string_view type, std::string_view help, const labels& tags);

    std::vector<family> families_;
};

}  // namespace vigil::live
