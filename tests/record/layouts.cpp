#include <vigil/record/csv.hpp>

#include <boost/describe.hpp>
#include <boost/hana/define_struct.hpp>
#include <ranges>

#include "support.hpp"

namespace layouts {

using namespace vigil::record;

enum class Side { buy, sell };
BOOST_DESCRIBE_ENUM(Side, buy, sell)

struct Price {
    std::int64_t cents;
};
fixed_point<2> default_format(format_for<Price>) { return {}; }

struct Stamped {
    vigil::timestamp time;
};
BOOST_DESCRIBE_STRUCT(Stamped, (), (time))

struct Order : Stamped {
    std::string trader;
    Side side;
    std::optional<Price> limit;
    bool hidden;
};
BOOST_DESCRIBE_STRUCT(Order, (Stamped), (trader, side, limit, hidden))

struct Fill {
    BOOST_HANA_DEFINE_STRUCT(Fill, (int, id), (double, price));
};

struct [[gnu::packed]] Wire {
    char kind;
    std::uint64_t id;
    char symbol[4];
    double price;
};
BOOST_DESCRIBE_STRUCT(Wire, (), (kind, id, symbol, price))

struct Halt {};

static_assert(std::ranges::input_range<decltype(read_csv<Fill>(""))>);
static_assert(!detail::fits<std::int64_t, std::int32_t>);
static_assert(!detail::fits<std::string, std::string_view>);
static_assert(!detail::fits<std::array<char, 8>, char[4]>);

TEST_CASE("a described struct is read by name, in any order and among other columns") {
    const auto orders =
        all_of(read_csv<Order>(source::text("hidden,venue,limit,side,trader,time\n"
                                            "no,X,10.25,sell,\"Ng, A\",2024-03-20T09:30:00Z\n"
                                            "TRUE,X,,Buy,007,2024-03-20T09:31:00Z\n")));
    REQUIRE(orders.size() == 2);
    CHECK(orders[0].time == utc(2024y / 3 / 20, 9h + 30min));
    CHECK(orders[0].trader == "Ng, A");
    CHECK(orders[0].side == Side::sell);
    CHECK(orders[0].limit.value().cents == 1025);
    CHECK(!orders[0].hidden);
    CHECK(orders[1].trader == "007");
    CHECK(orders[1].side == Side::buy);
    CHECK(!orders[1].limit);
    CHECK(orders[1].hidden);
}

TEST_CASE("a Hana struct is read by name, and a member can be overridden") {
    const auto layout = described<Fill>(column<&Fill::id>("ref", integer<int, 16>{}));
    const auto fills = all_of(read_csv(source::text("price,ref\n1.5,ff\n"), layout));
    REQUIRE(fills.size() == 1);
    CHECK(fills[0].id == 255);
    CHECK(fills[0].price == 1.5);
}

TEST_CASE("a packed struct is filled, and nothing is left over from the row before") {
    const auto events = all_of(read_csv<Wire>(source::text("kind,id,symbol,price\nA,1,AAPL,2.5\nB,2,F,3\n")));
    REQUIRE(events.size() == 2);
    CHECK(std::string_view{events[0].symbol, 4} == "AAPL");
    CHECK(std::string_view{events[1].symbol, 4} == std::string_view{"F\0\0\0", 4});
    CHECK(events[1].kind == 'B');
    CHECK(std::uint64_t{events[1].id} == 2);
    CHECK(double{events[0].price} == 2.5);
}

TEST_CASE("a column chooses the type of event, and each type has its own width") {
    const auto layout = one_of(1, when({"F", "T"}, columns<Fill>(column<&Fill::id>(2), column<&Fill::price>(3))),
                               when("H", columns<Halt>()));
    auto reader = read_csv(source::text("F,1,2.5\nH\nT,2,3\nX,3,4\nF,4\n"), layout);
    CHECK(std::get<Fill>(*reader.next()).price == 2.5);
    CHECK(std::holds_alternative<Halt>(*reader.next()));
    CHECK(std::get<Fill>(*reader.next()).id == 2);
    const auto next = [&] { return reader.next(); };
    CHECK(error_of(next) == R"(text: line 4, column 1: expected one of "F", "T", "H", found "X")");
    CHECK(error_of(next) == "text: line 5, column 3: expected 3 fields, as in the rows above, found 2");
}

TEST_CASE("reading goes on after a bad row, and an error carries its place") {
    auto reader = read_csv<Fill>(source::text("id,price\n1,x\n2,a\"b\n\n3,4\n", "fills.csv"));
    try {
        static_cast<void>(reader.next());
        FAIL("the bad row was read");
    } catch (const read_error& error) {
        CHECK(error.where().file == "fills.csv");
        CHECK(error.where().line == 2);
        CHECK(error.where().column == 2);
        CHECK(error.where().column_name == "price");
    }
    CHECK_THROWS_AS(static_cast<void>(reader.next()), read_error);
    CHECK(reader.next()->id == 3);
    CHECK(reader.line() == 5);
    CHECK(reader.next() == nullptr);
}

TEST_CASE("positions count from 1") { CHECK_THROWS_AS(column_key{0}, std::invalid_argument); }

}  // namespace layouts
