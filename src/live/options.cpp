#include <vigil/live/options.hpp>

#include <fmt/chrono.h>
#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

namespace vigil::live::detail {

nanoseconds checked_span(nanoseconds span, const char* name, nanoseconds least) {
    if (span >= least) return std::min(span, for_ever);
    throw std::invalid_argument{fmt::format("vigil::live: {} is {}, and must be at least {}", name, span, least)};
}

std::size_t checked_capacity(std::size_t capacity, const char* name) {
    constexpr std::size_t most = std::size_t{1} << 28U;
    if (capacity >= 1 && capacity <= most) return capacity;
    throw std::invalid_argument{fmt::format("vigil::live: {} is {}, and must be from 1 to {}", name, capacity, most)};
}

sequencer_options checked(sequencer_options options) {
    constexpr nanoseconds jitter = std::chrono::milliseconds{1};
    options.hold = checked_span(options.hold, "hold");
    options.grace = checked_span(options.grace, "grace");
    options.max_grace = checked_span(options.max_grace, "max_grace");
    options.max_leap = checked_span(options.max_leap.value_or(std::max(options.hold, jitter)), "max_leap");
    options.doubt = checked_span(options.doubt, "doubt");
    checked_capacity(options.capacity, "capacity");
    if (options.clock == nullptr) throw std::invalid_argument{"vigil::live: clock is null"};
    if (options.start && !is_in_range(*options.start)) {
        throw std::invalid_argument{"vigil::live: start lies outside the years 1900 to 2149"};
    }
    return options;
}

}  // namespace vigil::live::detail
