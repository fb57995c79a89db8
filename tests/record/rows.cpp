#include <vigil/record/csv/rows.hpp>

#include <boost/property_tree/json_parser.hpp>
#include <random>
#include <record/byte_masks.hpp>
#include <shared_files.hpp>

#include "support.hpp"

namespace splitting {

using namespace vigil::record;

namespace {

using Row = std::vector<std::string>;
using Table = std::vector<Row>;

Table rows_of(source input, const csv_options& options = {.trim_spaces = false}) {
    Table table;
    for (csv_rows rows{std::move(input), options}; rows.next();) {
        table.emplace_back(rows.fields().begin(), rows.fields().end());
    }
    return table;
}

std::string error_in(const std::string& text, const csv_options& options = {}) {
    return error_of([&] { return rows_of(source::text(text), options); });
}

// The suites give each row as an array, or as an object keyed by the header.
void check_against_json(const std::filesystem::path& csv, bool has_header) {
    boost::property_tree::ptree json;
    read_json((csv.parent_path() / "../json" / csv.stem()).string() + ".json", json);
    const Table actual = rows_of(csv);
    REQUIRE(actual.size() == json.size() + (has_header ? 1 : 0));

    auto row = actual.begin() + (has_header ? 1 : 0);
    for (const auto& element : json) {
        Row names;
        Row values;
        for (const auto& [name, value] : element.second) {
            names.push_back(name);
            values.push_back(value.data());
        }
        CHECK(*row++ == values);
        if (has_header) CHECK(actual.front() == names);
    }
}

}  // namespace

TEST_CASE("rows end with any line ending, or with the file") {
    CHECK(rows_of(source::text("a,b\nc,\r\n\rd")) == Table{{"a", "b"}, {"c", ""}, {""}, {"d"}});
    CHECK(rows_of(source::text("")).empty());
}

TEST_CASE("spaces are trimmed outside quotes only") {
    CHECK(rows_of(source::text(" a b ,\tc\n \" d \" , e\n"), {}) == Table{{"a b", "c"}, {" d ", "e"}});
    CHECK(rows_of(source::text("\t \t\"a\"\n"), {.delimiter = '\t'}) == Table{{"", "", "a"}});
}

TEST_CASE("wrong quotes are reported by line and column") {
    CHECK(error_in("\"a\r\nb\nc\"\n1,\"2\n") == "text: line 4, column 2: expected a closing quote");
    CHECK(error_in("\"a\"b\n") == "text: line 1, column 1: expected the field to end at its closing quote");
    CHECK(error_in("1,2,a\"b\n") == "text: line 1, column 3: expected quotes around a field that contains a quote");
}

TEST_CASE("a delimiter that the grammar needs for itself is refused") {
    CHECK_THROWS_AS(rows_of(source::text("a"), {.delimiter = '"'}), std::invalid_argument);
    CHECK_THROWS_AS(rows_of(source::text("a"), {.delimiter = '\n'}), std::invalid_argument);
}

TEST_CASE("a row may be as long as the limit and no longer") {
    CHECK(error_in("123456789\n", {.max_row_bytes = 10}) == "no error");
    CHECK(error_in("1\n1234567890\n", {.max_row_bytes = 10}).starts_with("text: line 2: expected a row of at most 10"));
    CHECK(error_in("\"" + repeated("1,2\n", 300'000)).starts_with("text: line 1: expected a row of at most 1048576"));
    CHECK(error_of([] { return rows_of("/dev/zero"); }).starts_with("/dev/zero: line 1: expected a row of at most"));
}

TEST_CASE("a row reads the same wherever a block ends in it") {
    const std::string rows = "\"a\"\"b\r\nc\" ,d\r\ne,f\r\ng\rh\n";
    for (std::size_t cut = 0; cut <= rows.size(); ++cut) {
        const std::string filler(64 * 1024 - cut - 1, 'x');
        const Table expected{{filler}, {"a\"b\r\nc", "d"}, {"e", "f"}, {"g"}, {"h"}};
        CHECK_MESSAGE(rows_of(source::text(std::string{filler}.append("\n").append(rows)), {}) == expected, cut);
    }
}

TEST_CASE("random tables are read back as they were written") {
    std::mt19937 random{1};
    const std::string alphabet = "abcdefghijklmnopqrstuvwxyz0123456789 !\t\xC3\xA9,\"\r\n";
    Table table(2000);
    std::string text;
    for (Row& row : table) {
        const std::size_t letters = alphabet.size() - (random() % 3 == 0 ? 0 : 4);
        row.resize(1 + random() % 40);
        for (std::string& field : row) {
            for (auto size = random() % 8; size > 0; --size) field += alphabet[random() % letters];
            const bool quoted = field.find_first_of(",\"\r\n") != std::string::npos;
            if (quoted) text += '"';
            for (const char c : field) text.append(c == '"' ? 2 : 1, c);
            text += quoted ? "\"," : ",";
        }
        text.pop_back();
        text += random() % 2 == 0 ? "\n" : "\r\n";
    }
    CHECK(rows_of(source::text(text)) == table);
}

TEST_CASE("the vector scan agrees with the portable one on every byte") {
    std::string bytes;
    for (int value = 0; value < 256; ++value) bytes += static_cast<char>(value);
    for (std::size_t start = 0; start + detail::mask_width <= bytes.size(); ++start) {
        CHECK(detail::classify(&bytes[start], ';') == detail::classify_portably(&bytes[start], ';'));
    }
}

TEST_CASE("the csv-spectrum suite") {
    const auto folder = shared_file("data/csv-spectrum/csvs");
    if (!folder) return;
    int files = 0;
    for (const auto& entry : std::filesystem::directory_iterator{*folder}) {
        INFO(entry.path().string());
        check_against_json(entry.path(), true);
        ++files;
    }
    CHECK(files == 11);
}

TEST_CASE("the csv-test-data suite, apart from the headers that a layout refuses") {
    const auto folder = shared_file("data/csv-test-data/csv");
    if (!folder) return;
    int files = 0;
    for (const auto& entry : std::filesystem::directory_iterator{*folder}) {
        const std::string name = entry.path().filename().string();
        INFO(name);
        if (name.starts_with("bad-header")) continue;
        if (name.starts_with("bad-")) {
            CHECK_THROWS_AS(rows_of(entry.path()), read_error);
        } else {
            check_against_json(entry.path(), name.starts_with("header-"));
        }
        ++files;
    }
    CHECK(files == 21);
}

}  // namespace splitting
