// The events of fuzz/seeds/version-1.journal, which has every kind of value. That file is never written again.
#pragma once

#include <vigil/record/journal.hpp>

#include <boost/describe.hpp>
#include <boost/hana/define_struct.hpp>

namespace first {

enum class Side : std::int8_t { buy = 1, sell = -1 };
BOOST_DESCRIBE_ENUM(Side, buy, sell)

struct Price {
    std::int32_t ticks;

    bool operator==(const Price&) const = default;
};

struct Level {
    BOOST_HANA_DEFINE_STRUCT(Level, (float, price), (std::uint16_t, size));

    bool operator==(const Level&) const = default;
};

struct Order {
    vigil::timestamp time;
    std::uint64_t id;
    std::array<char, 4> symbol;
    Side side;
    Price price;
    std::string note;
    std::optional<double> stop;
    std::vector<Level> book;
    std::chrono::milliseconds life;
    bool hidden;

    bool operator==(const Order&) const = default;
};
BOOST_DESCRIBE_STRUCT(Order, (), (time, id, symbol, side, price, note, stop, book, life, hidden))

// It has no time of its own.
struct [[gnu::packed]] Wire {
    char kind;
    std::int64_t values[2];
};
BOOST_DESCRIBE_STRUCT(Wire, (), (kind, values))

}  // namespace first

// The same events, as a later program might have them.
namespace later {

enum class Side { cross, sell, buy };
BOOST_DESCRIBE_ENUM(Side, cross, sell, buy)

struct Level {
    double price;
};
BOOST_DESCRIBE_STRUCT(Level, (), (price))

struct Order {
    std::string venue = "XNAS";
    std::optional<std::int64_t> price;
    Side side{};
    std::string symbol;
    vigil::fixed_text<8> note;
    std::uint8_t id{};
    std::vector<Level> book;
    vigil::timestamp time;
};
BOOST_DESCRIBE_STRUCT(Order, (), (venue, price, side, symbol, note, id, book, time))

}  // namespace later
