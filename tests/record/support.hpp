#pragma once

#include <vigil/core/time.hpp>
#include <vigil/record/error.hpp>
#include <vigil/record/source.hpp>

#include <doctest/doctest.h>
#include <unistd.h>

#include <chrono>
#include <fstream>
#include <ostream>
#include <string>
#include <vector>

using namespace std::chrono_literals;

auto all_of(auto&& reader) {
    std::vector<std::ranges::range_value_t<decltype(reader)>> events;
    for (const auto& event : reader) events.push_back(event);
    return events;
}

std::string error_of(auto read) {
    try {
        static_cast<void>(read());
    } catch (const vigil::record::read_error& error) {
        return error.what();
    }
    return "no error";
}

inline vigil::timestamp utc(std::chrono::sys_days day, std::chrono::nanoseconds time_of_day) {
    return day + time_of_day;
}

inline std::string text_of(vigil::record::source input) {
    std::string text;
    for (auto block = input.next_block(); !block.empty(); block = input.next_block()) text += block;
    return text;
}

struct ScratchFile {
    static inline int count = 0;
    std::filesystem::path path = std::filesystem::temp_directory_path() /
                                 ("vigil-test-" + std::to_string(getpid()) + "-" + std::to_string(++count));

    explicit ScratchFile(const std::string& bytes) { std::ofstream{path, std::ios::binary} << bytes; }
    ScratchFile(const ScratchFile&) = delete;
    ~ScratchFile() { std::filesystem::remove(path); }
};

inline std::string repeated(const std::string& text, std::size_t times) {
    std::string all;
    while (times-- > 0) all += text;
    return all;
}
