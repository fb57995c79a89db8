// Opening, merging and sorting recordings, feeding them to an engine, and writing its matches.
#include <vigil/record/journal.hpp>
#include <vigil/record/matches.hpp>
#include <vigil/record/merge.hpp>
#include <vigil/record/open.hpp>
#include <vigil/record/sort.hpp>
#include <vigil/vigil.hpp>

#include <boost/describe.hpp>

#include "support.hpp"

// All three at once, as a user may open them.
namespace recordings {

using namespace vigil;
using namespace vigil::record;
using namespace std::chrono;

struct Order {
    timestamp time;
    std::string symbol;
};
BOOST_DESCRIBE_STRUCT(Order, (), (time, symbol))

struct Fill {
    timestamp time;
    fixed_text<8> symbol;
    std::optional<double> price;
};
BOOST_DESCRIBE_STRUCT(Fill, (), (time, symbol, price))

// Each letter is an order's symbol, and the digit after it the hour.
auto orders(std::string_view script, std::string name = "text") {
    std::string text = "symbol,time\n";
    for (; !script.empty(); script.remove_prefix(2))
        text += fmt::format("{},2024-03-20 0{}:00\n", script[0], script[1]);
    return read_csv<Order>(source::text(text, std::move(name)));
}

std::string symbols(auto&& reader) {
    std::string all;
    for (const auto& entry : reader) {
        record::detail::with_event(entry, [&](const auto& event) {
            if constexpr (requires { event.symbol; }) all += std::string_view{event.symbol};
        });
    }
    return all;
}

TEST_CASE("recordings merge by time, and ties go to the first") {
    CHECK(symbols(merge_by_time(orders("a1d3e3"), orders(""), orders("b1c2f3g9"))) == "abcdefg");

    auto mixed = merge_by_time(orders("a1c3"),
                               read_jsonl<Fill>(source::text(R"({"time":"2024-03-20T02:00Z","symbol":"b"})", "fills")));
    CHECK(std::holds_alternative<Order>(*mixed.next()));
    CHECK(std::holds_alternative<Fill>(*mixed.next()));
    CHECK(mixed.where().file == "fills");
}

TEST_CASE("a recording that steps back is refused, kept or sorted") {
    auto merged = merge_by_time(orders("a1e5"), orders("c3b2d4", "late.csv"));
    CHECK(error_of([&] { return symbols(merged); }).starts_with("late.csv: line 3: expected a time no earlier"));
    CHECK(symbols(merged) == "de");

    std::vector<any_reader<Order>> inputs;
    inputs.emplace_back(orders("c3b2"));
    CHECK(symbols(merge_by_time(std::move(inputs), out_of_order::keep)) == "cb");

    auto sorted = sorted_by_time(orders(repeated("x2y2", 50) + "a1"));
    CHECK(sorted.next()->symbol == "a");
    CHECK(sorted.where().line == 102);
    CHECK(symbols(sorted) == repeated("xy", 50));
}

TEST_CASE("a recording is opened by its name or its contents") {
    std::string journal;
    journal_writer<Order>{sink::text(journal)}.push(Order{{}, "A"});
    const auto read = [](const std::string& text, const char* name) {
        return symbols(open_recording<Order>(source::text(text, name)));
    };
    CHECK(read(journal, "a.csv") == "A");
    CHECK(read("time;symbol\n2024-03-20;A\n", "a.txt") == "A");
    CHECK(read("\n"
               R"({"time":"2024-03-20","symbol":"A","raw":"8=FIX.4.2"})",
               "a.log") == "A");
    CHECK(read("[out] 8=FIX.4.2|9=1|52=20240320-01:00:00|55=A|10=000|", "a.log") == "A");
    CHECK(read("time,symbol,raw\n2024-03-20,A,8=FIX.4.2\n", "a.CSV.gz") == "A");
}

TEST_CASE("matches are written as JSON Lines and as CSV") {
    static constexpr auto order = event<Order, "order">;
    static constexpr auto fill = event<Fill, "fill">;
    static constexpr auto symbol = field<&Order::symbol, &Fill::symbol>;
    std::string json;
    std::string csv;
    jsonl_match_writer to_json{sink::text(json)};
    csv_match_writer<Order, Fill> to_csv{sink::text(csv)};
    engine detector{rule("filled", sequence(order, repeat(fill).times(2))).per(symbol).then([&](const auto& m) {
        to_json.write(m);
        to_csv.write(m);
    })};
    feed(detector, open_recording<Order, Fill>(source::text("type,time,symbol,price\n"
                                                            "order,2024-03-20,0700,\n"
                                                            "fill,2024-03-20,0700,-1.5\n"
                                                            "fill,2024-03-20,0700,\n")));

    const char* const time = "2024-03-20T00:00:00.000000000Z";
    CHECK(
        json ==
        fmt::format(
            R"({{"rule":"filled","time":"{0}","key":"0700","steps":{{"order":{{"time":"{0}","symbol":"0700"}},)"
            R"("fill":[{{"time":"{0}","symbol":"0700","price":-1.5}},{{"time":"{0}","symbol":"0700","price":null}}]}}}})"
            "\n",
            time));
    CHECK(csv == fmt::format(R"(match,match_rule,match_time,match_key,match_step,time,symbol,price
1,"filled",{0},"'0700","order",{0},"'0700",
1,"filled",{0},"'0700","fill",{0},"'0700",-1.5
1,"filled",{0},"'0700","fill",{0},"'0700",
)",
                             time));
}

TEST_CASE("text stays text in a cell and in JSON") {
    const auto cell = [](const auto& value, bool protect = true) {
        record::detail::csv_cell out;
        record::detail::write_value(out, value);
        return out.spelled(protect);
    };
    for (const std::string text :
         {"=1+1", "+1", "-1", "@A1", "\t=1", " =1", "1E5", "1/2", "€5", "TRUE", "MAR24", "Sept 2"}) {
        CHECK(cell(text) == "\"'" + text + '"');
        CHECK(cell(text, false) == '"' + text + '"');
    }
    CHECK(cell(std::string{"MARKET 1, \"a\";\n"}) == "\"MARKET 1, \"\"a\"\";\n\"");
    CHECK(cell(std::tuple{std::string{"\"\\\n\xFFé"}, 'c', std::int8_t{-1}, true, 1us, std::nan("")}) ==
          R"("[""\""\\\u000a�é"",""c"",-1,true,1000,null]")");
}

}  // namespace recordings
