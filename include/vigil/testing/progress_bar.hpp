// One line on a terminal that shows how far a replay has come.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdio>
#include <optional>
#include <string>
#include <vigil/core/time.hpp>

namespace vigil::testing::detail {

class progress_bar {
public:
    // Shows nothing unless `output` is a terminal. The line is erased at the end.
    progress_bar(std::FILE* output, timestamp start, std::optional<timestamp> end);
    progress_bar(const progress_bar&) = delete;
    progress_bar& operator=(const progress_bar&) = delete;
    ~progress_bar();

    void show(timestamp time, std::size_t events);

    // With no known end, the bar has a moving mark in place of a share.
    [[nodiscard]] std::string line(timestamp time, std::size_t events) const;

private:
    std::FILE* terminal_;
    timestamp start_;
    std::optional<timestamp> end_;
    std::chrono::steady_clock::time_point next_frame_;
    std::size_t frames_ = 0;
};

}  // namespace vigil::testing::detail
