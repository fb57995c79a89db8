// Files as people and spreadsheets save them give the same events as a clean one, or a message with the cause.
#include <vigil/record/csv.hpp>

#include "support.hpp"

namespace saved_files {

using namespace vigil::record;

namespace {

struct Trade {
    std::int64_t price;
    unsigned lot_size;

    bool operator==(const Trade&) const = default;
};

auto open(const std::string& text, column_key price, column_key size, const csv_options& options = {}) {
    const auto layout = columns<Trade>(column<&Trade::price>(std::move(price), fixed_point<3>{}),
                                       column<&Trade::lot_size>(std::move(size)));
    return read_csv(source::text(text), layout, options);
}

std::vector<Trade> by_name(const std::string& text, const csv_options& options = {}) {
    return all_of(open(text, "price", "lot_size", options));
}

std::vector<Trade> by_position(const std::string& text, const csv_options& options = {}) {
    return all_of(open(text, {"price", 1}, {"lot_size", 2}, options));
}

std::string error_by_name(const std::string& text) {
    return error_of([&] { return by_name(text); });
}

std::string error_by_position(const std::string& text) {
    return error_of([&] { return by_position(text); });
}

std::vector<Trade> clean() { return {{1'500, 10}, {1'234'250, 2000}}; }

}  // namespace

TEST_CASE("files with a header") {
    for (const std::string text : {
             "price,lot_size\n1.5,10\n1234.25,2000\n",
             "\xEF\xBB\xBFprice,lot_size\r\n1.5,10\r\n1234.25,2000",
             "price,lot_size\r1.5,10\r1234.25,2000\r",
             "price\tlot_size\n1.5\t10\n1234.25\t2000\n",
             "price|lot_size\n1.5|10\n1234.25|2000\n",
             "price;lot_size\n1.5;10\n1234.25;2000\n",
             "sep=;\nprice;lot_size\n1,5;10\n1.234,25;2.000\n",
             "\"price\",\"lot_size\"\n\"1,5\",\" 10\"\n\"1234,25\",\"2000\"\n",
             "price,lot_size\n1.5,10\n\"1,234.25\",\"2,000\"\n",
             "price,lot_size\n+1.50,10.0\n1.23425e3,2.000e+03\n",
             " PRICE , Lot Size \n 1.5 , 10 \n 1234.25 , 2000 \n",
             "\n\nprice,lot_size\n,\n1.5,10\n  \n1234.25,2000\n\n",
             "The \"big\" trades; by price\nprice,\n\nprice,lot_size\n1.5,10\n1234.25,2000\n",
             ",lot_size,price\n0,10,1.5\n1,2000,1234.25\n",
             "price,lot_size\n1.5,10,\n1234.25,2000,\n",
             "price,lot_size,\n1.5,10\n1234.25,2000\n",
             "note,price,lot_size\na;b;c,1.5,10\n\"1,2\",1234.25,2000\n",
         }) {
        INFO(text);
        CHECK(by_name(text) == clean());
        CHECK(by_position(text) == clean());
    }
}

TEST_CASE("files that normally have no header") {
    for (const std::string text : {
             "1.5,10\n1234.25,2000\n",
             "1,5;10\n1234,25;2000\n",
             "1,5\t10\n1234,25\t2000\n",
             "1.5,10,a;b\n1234.25,2000,c\n",
             "Px,Qty\n1.5,10\n1234.25,2000\n",
             "Trades of 2024-03-20\n\nPx,Qty\n1.5,10\n1234.25,2000\n",
             "Trades,\n1.5,10\n1234.25,2000\n",
         }) {
        INFO(text);
        CHECK(by_position(text) == clean());
    }
    CHECK(by_position("").empty());
    CHECK(by_position("Px,Qty\n").empty());
}

TEST_CASE("the lines above the data are kept for the caller to show") {
    auto reader = open("Trades\r\n\r\nPx,Qty\r\n1.5,10\r\n", 1, 2);
    CHECK(all_of(reader.preamble()) == std::vector<std::string>{"Trades", "", "Px,Qty"});
    REQUIRE(reader.next() != nullptr);
    CHECK(reader.line() == 4);
}

TEST_CASE("a bad first row is not passed over as a heading") {
    CHECK(error_by_position("x,10\n1.5,10\n").starts_with("text: line 1, column 1 (price): expected a number"));
    CHECK(error_by_position("1.5 10\n1.5,10\n").starts_with("text: line 1, column 1 (price)"));
    CHECK(error_by_position("1.5\n1.5,10\n").ends_with("4294967295, but the row has ended"));
    CHECK(error_by_position("Px,Qty\nn/a,n/a\n1.5,10\n").starts_with("text: line 2, column 1 (Px)"));
    CHECK(error_by_position("Dear reader\nThis is no table\n").starts_with("text: line 1, column 1"));
    CHECK(error_by_name("1.5,10\nprice,lot_size\n1.5,10\n") ==
          "text: line 1: expected the header first, but this row of data is above it");
}

TEST_CASE("a header that does not fit is refused") {
    CHECK(error_by_name("") == "text: expected a header, but found no rows");
    CHECK(error_by_name("price,qty\n1,2\n") ==
          R"(text: line 1: expected a header with a column named "lot_size", found "price", "qty")");
    CHECK(error_by_name("price,lot_size,price\n") ==
          R"(text: line 1, column 3: expected one column named "price", but column 1 has that name too)");
    CHECK(error_by_position("qty,price\n10,15\n") == R"(text: line 1, column 2: expected "price" in column 1)");
    CHECK(by_name("Price,price,lot_size\n9,1.5,10\n").at(0).price == 1'500);
}

TEST_CASE("a header of numbers needs the setting") {
    const std::string text = "0,1,2\n1.5,10,0\n1234.25,2000,0\n";
    CHECK(error_by_position(text) == "text: line 1: this row could be a header or data: set csv_options::header");
    CHECK(by_position(text, {.header = true}) == clean());
    CHECK(by_position(text, {.header = false}).size() == 3);
}

TEST_CASE("a row of another width is refused") {
    CHECK(error_by_name("price,lot_size\n1,5,10\n") ==
          "text: line 2, column 3: expected 2 fields, as in the header, found 3");
    CHECK(error_by_position("1.5,10\n1,5,10\n") ==
          "text: line 2, column 3: expected 2 fields, as in the rows above, found 3");
}

TEST_CASE("a number that reads two ways needs evidence or the setting") {
    CHECK(error_by_name("price;lot_size\n1.234;10\n") ==
          "text: line 2, column 1 (price): \"1.234\" could be 1.234 or 1234: set csv_options::decimal_mark to '.' or "
          "','");
    CHECK(error_by_name("price,lot_size\n\"1,234\",10\n").ends_with("decimal_mark to '.' or ','"));
    CHECK(error_by_name("price\tlot_size\n1\t2.000\n").ends_with("decimal_mark to '.' or ','"));
    CHECK(by_name("price;lot_size\n1.234;10\n", {.decimal_mark = '.'}).at(0).price == 1'234);
    CHECK(by_name("price;lot_size\n1.234;10\n", {.decimal_mark = ','}).at(0).price == 1'234'000);
    CHECK(by_name("price;lot_size\n1.234;10\n0,5;10\n").at(0).price == 1'234'000);
    CHECK(by_name("price,lot_size\n1.234,10\n").at(0).price == 1'234);
    CHECK(error_by_name("price;lot_size\n1,5;1\n2.5;1\n3.5;1\n") ==
          "text: line 2, column 1 (price): expected a number whose decimal mark is '.' (csv_options::decimal_mark), "
          "found \"1,5\"");
}

TEST_CASE("a whole number that a spreadsheet has rounded is refused") {
    CHECK(error_by_name("price,lot_size\n1,1.61136E+07\n").ends_with("found \"1.61136E+07\""));
}

TEST_CASE("what is not a table is refused at once") {
    using namespace std::string_literals;
    CHECK(error_by_name("PK\3\4\0\0"s) ==
          "text: line 1: expected CSV, found binary data, or UTF-16 with no byte-order mark");
    CHECK(error_by_name(std::string(2'000'000, 'x'))
              .starts_with("text: line 1: expected a row of at most 1048576 bytes"));
    CHECK(error_by_name("price,lot_size\n\x1B[2J,1\n").ends_with(R"(found "\x1b[2J")"));
}

TEST_CASE("a header may be longer than the sample") {
    const std::string unused = repeated("unused,", 12'000);
    CHECK(by_name(unused + "price,lot_size\n" + unused + "1.5,10\n") == std::vector<Trade>{{1'500, 10}});
}

}  // namespace saved_files
