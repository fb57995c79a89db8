// Runs a pattern over a stream and draws its matches, for the manual's page on operators.
#pragma once

#include <cstddef>
#include <map>
#include <sstream>
#include <string>
#include <vector>
#include <vigil/vigil.hpp>

using namespace vigil;
using namespace std::chrono_literals;

template <char Letter>
struct Event {
    timestamp time;
    int v;
};
using A = Event<'A'>;
using B = Event<'B'>;
using C = Event<'C'>;

inline constexpr auto a = event<A, "a">;
inline constexpr auto a2 = event<A, "a2">;
inline constexpr auto b = event<B, "b">;
inline constexpr auto c = event<C, "c">;
inline constexpr auto v = field<&A::v, &B::v, &C::v>;

inline std::size_t column_of(timestamp time) { return static_cast<std::size_t>(time.time_since_epoch() / 1s) * 6; }

inline void write_at(std::string& line, timestamp time, std::string_view text, char filler) {
    if (line.size() < column_of(time)) line.resize(column_of(time), line.empty() ? ' ' : filler);
    line += text;
}

void draw(const auto& pattern, const std::string& stream) {
    std::vector<std::string> lines(1);
    any_engine<A, B, C> detector{rule("drawn", pattern).global().then([&](const auto& m) {
        std::map<timestamp, std::string_view> bound;
        m.for_each_step([&](std::string_view step, const auto& events, bool) {
            for (const auto& each : events) bound[each.time] = step;
        });
        std::string& line = lines.emplace_back();
        for (const auto& [time, step] : bound) write_at(line, time, step, '-');
        write_at(line, m.time(), "*", '-');
        line += fmt::format("  at {} s", m.time().time_since_epoch() / 1s);
    })};
    std::istringstream words{stream};
    for (std::string word; words >> word;) {
        const timestamp time{std::chrono::seconds{word[1] - '0'}};
        const int value = word.size() > 2 ? word[3] - '0' : 0;
        write_at(lines[0], time, word, ' ');
        word[0] == 'A'   ? detector.push(A{time, value})
        : word[0] == 'B' ? detector.push(B{time, value})
                         : detector.push(C{time, value});
    }
    detector.advance_to(timestamp{1h});
    fmt::print("{}\n", fmt::join(lines, "\n"));
}
