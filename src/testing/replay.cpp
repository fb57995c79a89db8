#include <stdexcept>
#include <thread>
#include <vigil/testing/replay.hpp>

namespace vigil::testing::detail {

time_range checked_range(const replay_options& options, timestamp first_event) {
    const auto resolve = [&](const time_bound& bound) -> timestamp {
        const auto* clock = std::get_if<time_of_day>(&bound);
        if (clock == nullptr) return std::get<timestamp>(bound);
        return std::chrono::floor<std::chrono::days>(first_event) + clock->since_midnight;
    };
    const time_range range{options.from ? resolve(*options.from) : timestamp::min(),
                           options.to ? std::optional{resolve(*options.to)} : std::nullopt};
    if (range.to && *range.to <= range.from) {
        throw std::invalid_argument{fmt::format("the time range is empty: it is from {} to {}",
                                                vigil::detail::iso_time(range.from),
                                                vigil::detail::iso_time(*range.to))};
    }
    if (options.speed && !(*options.speed > 0)) throw std::invalid_argument{"a replay's speed must be more than 0"};
    return range;
}

// Every wait counts from the start, so that oversleeping does not add up.
std::function<void(timestamp)> pacer(const replay_options& options, timestamp start) {
    if (!options.speed) return {};
    return [speed = *options.speed, wait_until = options.wait_until, start,
            began = std::chrono::steady_clock::now()](timestamp time) {
        const auto elapsed = vigil::detail::to_nanoseconds((time - start) / speed);
        wait_until ? wait_until(elapsed) : std::this_thread::sleep_until(began + elapsed);
    };
}

}  // namespace vigil::testing::detail
