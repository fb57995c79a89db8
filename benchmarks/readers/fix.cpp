// The FIX reader beside splitting each message into a std::map, on a log of orders and their reports.
#include <vigil/record/fix.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <random>

#include "harness.hpp"

namespace {

using namespace vigil::record;
using std::filesystem::path;

struct Message {
    vigil::timestamp time;
    char type;
    std::string id;
    int quantity;
    double price;
};

std::string make_file(std::int64_t rows) {
    std::mt19937_64 random{1};
    std::string text;
    for (std::int64_t row = 0; row < rows; ++row) {
        const bool is_order = row % 3 == 0;
        const std::string time =
            fmt::format("20180223-19:{:02}:{:02}.{:03}", row / 60'000 % 60, row / 1000 % 60, row % 1000);
        text += fmt::format(
            "{0} : 8=FIX.4.2|9=190|35={1}|34={2}|49=BUYER|52={0}|56=SELLER|1=ACCOUNT|11=ORD{3}|38={4}|"
            "40=2|44={5}.{6:02}|54=1|55=DEMO|59=1|60={0}|",
            time, is_order ? 'D' : '8', row, row / 3, 1 + random() % 2000, 90 + random() % 20, random() % 100);
        text += is_order
                    ? "21=1|10=220|\n"
                    : fmt::format("6=0.000|14=0|17=EXEC{0}|20=0|31=0.000|32=0|37=VENUE{0}|39=0|150=0|151=10|10=023|\n",
                                  row);
    }
    std::ranges::replace(text, '|', '\x01');
    return text;
}

struct Vigil {
    void operator()(const path& file, auto consume) const {
        const auto layout =
            columns<Message>(column<&Message::time>(52), column<&Message::type>(35), column<&Message::id>(11),
                             column<&Message::quantity>(38), column<&Message::price>(44));
        for (const Message& message : read_fix(file, layout)) consume(message);
    }
};

// With no string stream and no check, and with Vigil's own parser for the time.
struct SplitIntoMap {
    void operator()(const path& file, auto consume) const {
        std::ifstream stream{file};
        for (std::string line; std::getline(stream, line);) {
            std::map<int, std::string> fields;
            for (std::size_t start = line.find("8=FIX"); start < line.size();) {
                const std::size_t equals = line.find('=', start);
                const std::size_t end = line.find('\x01', equals);
                int tag = 0;
                std::from_chars(&line[start], &line[equals], tag);
                fields.try_emplace(tag, line, equals + 1, end - equals - 1);
                start = end + 1;
            }
            consume(Message{*date_time{}.parse(fields[52]), fields[35][0], fields[11], std::stoi(fields[38]),
                            std::stod(fields[44])});
        }
    }
};

template <class Reader>
void fix(benchmark::State& state) {
    time_reading(state, make_file(state.range()), state.range(), Reader{});
}

BENCHMARK_TEMPLATE(fix, Vigil)->Apply(small_and_large);
BENCHMARK_TEMPLATE(fix, SplitIntoMap)->Apply(small_and_large);

}  // namespace
