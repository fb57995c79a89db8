#include <vigil/record/jsonl.hpp>

#include <boost/describe/class.hpp>

#include <shared_files.hpp>

#include "support.hpp"

namespace jsonl {

using namespace vigil::record;

struct Trade {
    vigil::timestamp time;
    std::string symbol;
    std::optional<std::int64_t> price;

    bool operator==(const Trade&) const = default;
};
BOOST_DESCRIBE_STRUCT(Trade, (), (time, symbol, price))

auto layout(column_key time, column_key symbol, column_key price) {
    return columns<Trade>(column<&Trade::time>(std::move(time), unix_time<std::chrono::milliseconds>{}),
                          column<&Trade::symbol>(std::move(symbol)),
                          column<&Trade::price>(std::move(price), fixed_point<8>{}));
}

auto open(const std::string& text) {
    return read_jsonl(source::text(text), layout({"T", 1}, {"data.name", 2}, {"data.p.1", 3}));
}

const std::string good = R"({"T":5,"data":{"name":"A","p":[0,"0.1"]}})"
                         "\n";

TEST_CASE("a JSON value is found by its path, however the line is written") {
    const Trade expected{vigil::timestamp{5ms}, "A", 10'000'000};
    for (const std::string line :
         {R"({"T":5,"data":{"name":"A","p":[0,"0.1"]}})",
          R"( { "data" : { "p" : [ [] , 0.10 ] , "name" : "A" } , "T" : 5.0 } )",
          R"({"t":9,"T":"5","x":{"T":[{}],"é":null},"data":{"n\u0061me":"\u0041","p":[null,1e-1,3]}})",
          R"({"T":5,"DATA":{"Name":"A","p":[0,0.1]}})", R"({"T":5,"data":{"NAME":"B","name":"A"},"data.p.1":0.1})",
          R"([5,"A",0.1])"}) {
        INFO(line);
        CHECK(all_of(open(repeated(line + "\r\n\n", 2000).append(line))) == std::vector(2001, expected));
    }
}

TEST_CASE("null and missing JSON values are empty, and a container is read as its text") {
    const auto trades = all_of(open(good + R"({"T":5,"data":{"name":"A","p":[0,null]}})"
                                           "\n"
                                           R"({"T":5,"data":{"name":[1, {"a":2}] }})"));
    REQUIRE(trades.size() == 3);
    CHECK(!trades[1].price);
    CHECK(!trades[2].price);
    CHECK(trades[2].symbol == R"([1, {"a":2}])");
}

TEST_CASE("a bad JSON line is refused, also among lines of its form, and the next is read") {
    const std::string syntax = ": expected one whole JSON object or array on the line";
    const std::pair<std::string, std::string> cases[] = {
        {R"({"T":5,"data":{"name":"A","p":[0,"x"]}})", R"( (data.p.1): expected a number from)"},
        {R"({"T":5,"data":{"name":"A","p":[0,"1,234"]}})", R"( (data.p.1): expected a number from)"},
        {R"({"t":5,"data":{"name":"A"}})", " (T): expected Unix time in milliseconds, but it is missing"},
        {R"({"T":5,"T":6,"data":{"name":"A"}})", " (T): expected one value, but the field is repeated"},
        {R"({"T":5,"data":{"name":"A","p":[0,"0.1"]})", syntax},
        {R"({"T":5,"data":{"name":"A","p":[0,"0.1"]}}{"T":6})", syntax},
        {R"({"T":5,"data":{"name":nil}})", syntax},
        {R"({"T":5,"data":{"name":"A)", syntax},
        {"5", syntax},
        {R"({"T":NaN})", ": expected JSON, which has null in place of NaN"},
        {"{\"T\":5,\"data\":{\"name\":\"\xE9\",\"p\":[0,\"0.1\"]}}", ": expected UTF-8"},
        {std::string(300, '[') + std::string(300, ']'), ": expected at most 256 levels of nesting"}};
    for (const auto& [line, problem] : cases) {
        auto reader = open(std::string{good}.append(line).append("\n").append(good));
        CHECK(reader.next() != nullptr);
        const std::string error = error_of([&] { return reader.next(); });
        CHECK_MESSAGE(error.starts_with("text: line 2" + problem), error);
        CHECK(all_of(reader).size() == 1);
    }
    CHECK(error_of([] { return all_of(open(std::string(2 << 20, '['))); }) ==
          "text: line 1: expected a line of at most 1048576 bytes (json_options::max_line_bytes)");
}

TEST_CASE("Binance's trades are read in full") {
    const auto path = shared_file("data/market/btcusdt_2024-08-08_trades.jsonl");
    if (!path) return;
    const auto trades = all_of(read_jsonl(*path, layout("data.T", "data.s", "data.p")));
    REQUIRE(trades.size() == 9'757);
    CHECK(trades[1] == Trade{vigil::timestamp{1'723'161'255'617ms}, "BTCUSDT", 6'183'763'000'000});
}

TEST_CASE("Coinbase's messages are read by their types") {
    const auto path = shared_file("data/market/coinbase_2021-04-17.jsonl");
    if (!path) return;
    struct Update : Trade {};
    const auto priced_at = []<class Event>(const Event& /*type*/, const char* price) {
        return columns<Event>(column<&Trade::time>("time"), column<&Trade::symbol>("product_id"),
                              column<&Trade::price>(price, fixed_point<8>{}));
    };
    const auto by_type = one_of("type", when("match", priced_at(Trade{}, "price")),
                                when("l2update", priced_at(Update{}, "changes.0.1")));
    std::vector<Trade> by_index[2];
    for (const auto& message : read_jsonl(*path, by_type.ignoring_others())) {
        std::visit([&](const Trade& event) { by_index[message.index()].push_back(event); }, message);
    }
    REQUIRE(by_index[0].size() == 97);
    REQUIRE(by_index[1].size() == 9'719);
    CHECK(by_index[0][0] == Trade{utc(2021y / 4 / 17, 16h + 43min + 37s + 89'723us), "SKL-BTC", 1305});
    CHECK(by_index[1][0].price == 1306);
}

}  // namespace jsonl
