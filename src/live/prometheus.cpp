#include <vigil/live/prometheus.hpp>

#include <fmt/format.h>
#include <boost/nowide/utf/convert.hpp>

#include <algorithm>
#include <cmath>
#include <stdexcept>

namespace vigil::live {
namespace {

[[noreturn]] void refuse_name(std::string_view name, std::string_view problem) {
    throw std::invalid_argument{fmt::format("vigil::live: \"{}\" {}", name, problem)};
}

void check_name(std::string_view name) {
    constexpr std::string_view allowed = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789";
    if (name.empty() || name.find_first_not_of(allowed) != name.npos || (name[0] >= '0' && name[0] <= '9') ||
        name.starts_with("__")) {
        refuse_name(name, "cannot name a metric or label: use letters, digits and _, and start with a letter");
    }
}

// The format is UTF-8, so bytes that are not become U+FFFD.
std::string escaped(std::string_view text, std::string_view special) {
    std::string safe;
    for (const char each : boost::nowide::utf::convert_string<char>(text.data(), text.data() + text.size())) {
        if (special.find(each) != special.npos) safe += '\\';
        safe += each == '\n' ? 'n' : each;
    }
    return safe;
}

std::string braced(labels tags) {
    std::ranges::sort(tags);
    const auto twice = std::ranges::adjacent_find(tags, {}, &labels::value_type::first);
    if (twice != tags.end()) refuse_name(twice->first, "is a label of the series already");
    std::string text;
    for (const auto& [name, value] : tags) {
        check_name(name);
        text += fmt::format("{}{}=\"{}\"", text.empty() ? '{' : ',', name, escaped(value, "\\\n\""));
    }
    return text.empty() ? text : text + '}';
}

std::string number_text(double value) {
    if (std::isnan(value)) return "NaN";
    if (std::isinf(value)) return value > 0 ? "+Inf" : "-Inf";
    return fmt::format("{}", value);
}

}  // namespace

void prometheus_page::add_counter(std::string_view name, std::string_view help, const labels& tags,
                                  std::uint64_t value) {
    start_series(name, "counter", help, tags) += fmt::format("{}{} {}\n", name, braced(tags), value);
}

void prometheus_page::add_gauge(std::string_view name, std::string_view help, const labels& tags, double value) {
    start_series(name, "gauge", help, tags) += fmt::format("{}{} {}\n", name, braced(tags), number_text(value));
}

// Counts only grow, so reading the narrower buckets first keeps them in order while another thread records.
void prometheus_page::add_histogram(std::string_view name, std::string_view help, const labels& tags,
                                    const histogram& spans) {
    std::string lines;
    labels bounded = tags;
    bounded.emplace_back("le", "");
    const auto add_bucket = [&](double seconds, std::uint64_t count) {
        bounded.back().second = number_text(seconds);
        lines += fmt::format("{}_bucket{} {}\n", name, braced(bounded), count);
    };
    for (std::chrono::nanoseconds bound{128}; bound < std::chrono::seconds{100}; bound *= 2) {
        add_bucket(std::chrono::duration<double>{bound}.count(), spans.count_up_to(bound));
    }
    const std::uint64_t count = spans.count();
    add_bucket(HUGE_VAL, count);
    lines += fmt::format("{0}_sum{1} {2}\n{0}_count{1} {3}\n", name, braced(tags), spans.sum().count(), count);
    start_series(name, "histogram", help, tags) += lines;
}

std::string prometheus_page::text() const {
    std::string page;
    for (const family& each : families_) page += each.text;
    return page;
}

std::string& prometheus_page::start_series(std::string_view name, std::string_view type, std::string_view help,
                                           const labels& tags) {
    check_name(name);
    std::string series = braced(tags);
    auto found = std::ranges::find(families_, name, &family::name);
    if (found == families_.end()) {
        std::string heading = fmt::format("# HELP {0} {1}\n# TYPE {0} {2}\n", name, escaped(help, "\\\n"), type);
        found = families_.insert(found, {std::string{name}, type, std::move(heading), {}});
    }
    if (found->type != type) refuse_name(name, fmt::format("is a {} already", found->type));
    if (std::ranges::find(found->series, series) != found->series.end()) {
        refuse_name(name, "is on the page with these labels already: add a label that tells the two apart");
    }
    found->series.push_back(std::move(series));
    return found->text;
}

}  // namespace vigil::live
