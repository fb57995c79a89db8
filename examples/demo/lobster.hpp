// LOBSTER message files: Nasdaq's order flow for one stock, one event to a row, with no header.
#pragma once

#include <boost/describe.hpp>
#include <chrono>
#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vigil/record/csv.hpp>

namespace lobster {

// The side of the resting order, also when it is executed.
enum class Side : std::int8_t { buy = 1, sell = -1 };
BOOST_DESCRIBE_ENUM(Side, buy, sell)

inline constexpr std::int64_t ticks_per_dollar = 10'000;

// Times are kept on New York's wall clock, as the file has them: printed as UTC, they read 09:30 at the open.
struct Add {
    vigil::timestamp time;
    std::uint64_t id;
    std::uint32_t shares;
    std::int64_t price;
    Side side;
};

struct PartCancel {
    vigil::timestamp time;
    std::uint64_t id;
    std::uint32_t shares;
    std::int64_t price;
    Side side;
};

struct Delete {
    vigil::timestamp time;
    std::uint64_t id;
    std::uint32_t shares;
    std::int64_t price;
    Side side;
};

struct Execution {
    vigil::timestamp time;
    std::uint64_t id;
    std::uint32_t shares;
    std::int64_t price;
    Side side;
};

// The execution of a hidden order, an auction's cross or a trading halt. None has a real id, and a cross's is -1.
struct Other {
    vigil::timestamp time;
    std::int64_t id;
    std::uint32_t shares;
    std::int64_t price;
    Side side;
};

// Detection needs no names. They are for explanations, and for writing matches.
BOOST_DESCRIBE_STRUCT(Add, (), (time, id, shares, price, side))
BOOST_DESCRIBE_STRUCT(PartCancel, (), (time, id, shares, price, side))
BOOST_DESCRIBE_STRUCT(Delete, (), (time, id, shares, price, side))
BOOST_DESCRIBE_STRUCT(Execution, (), (time, id, shares, price, side))

using Message = std::variant<Add, PartCancel, Delete, Execution, Other>;

// The rows have no date. LOBSTER puts it in the name, as in AAPL_2012-06-21_34200000_37800000_message_50.csv.
inline std::chrono::sys_days day_of(const std::filesystem::path& file) {
    const std::string name = file.filename().string();
    constexpr std::size_t date_size = std::string_view{"2012-06-21"}.size();
    for (std::size_t start = 0; start + date_size <= name.size(); ++start) {
        const auto midnight = vigil::record::date_time{}.parse(std::string_view{name}.substr(start, date_size));
        if (midnight && name[start + 4] == '-') return std::chrono::floor<std::chrono::days>(*midnight);
    }
    return std::chrono::year{2012} / std::chrono::June / 21;
}

template <class Event>
auto columns_of(std::chrono::sys_days day) {
    using namespace vigil::record;
    return columns<Event>(column<&Event::time>({"time", 1}, since_midnight<std::chrono::seconds>{day}),
                          column<&Event::id>({"order id", 3}),  //
                          column<&Event::shares>({"size", 4}),  //
                          column<&Event::price>({"price", 5}),
                          column<&Event::side>({"direction", 6}, named<Side>{{"1", Side::buy}, {"-1", Side::sell}}));
}

// A range of Message, whose line() and where() give the place of the latest one.
inline auto read(vigil::record::source input) {
    using namespace vigil::record;
    const auto day = day_of(input.name());
    return read_csv(std::move(input), one_of({"type", 2},                             //
                                             when("1", columns_of<Add>(day)),         //
                                             when("2", columns_of<PartCancel>(day)),  //
                                             when("3", columns_of<Delete>(day)),      //
                                             when("4", columns_of<Execution>(day)),   //
                                             when({"5", "6", "7"}, columns_of<Other>(day))));
}

}  // namespace lobster
