// Recordings from exchanges and vendors, each awkward in its own way.
#include <vigil/record/csv.hpp>

#include <shared_files.hpp>

#include "support.hpp"

namespace real_files {

using namespace vigil::record;
using namespace std::chrono;

namespace {

struct Sample {
    vigil::timestamp time;
    std::optional<std::int64_t> value;  // in millionths

    bool operator==(const Sample&) const = default;
};

void check_file(const std::string& name, column_key time, value_format auto format, column_key value, std::size_t rows,
                const Sample& second_row) {
    INFO(name);
    const auto path = shared_file("data/" + name);
    if (!path) return;
    const auto samples =
        all_of(read_csv(*path, columns<Sample>(column<&Sample::time>(std::move(time), format),
                                               column<&Sample::value>(std::move(value), fixed_point<6>{}))));
    REQUIRE(samples.size() == rows);
    CHECK(samples[1] == second_row);
}

}  // namespace

TEST_CASE("real recordings are read in full") {
    check_file("market/20131007_ibm_Trade_Tick.csv", 1,
               since_midnight<milliseconds>{2013y / 10 / 7, "America/New_York"}, 3, 24'293,
               {utc(2013y / 10 / 7, 8h + 50s + 472ms), 500'000'000});
    check_file("market/ARL_2025-07-17_mbo.csv", "ts_event", date_time{}, "price", 5'886,
               {utc(2025y / 7 / 17, 8h + 5min + 3s + 360'677'248ns), 5'510'000});
    check_file("market/bitmex_trades_XBTUSD.csv", "timestamp", unix_time<microseconds>{}, "price", 10,
               {utc(2020y / 3 / 1, 3s + 276ms), 8'531'500'000});
    check_file("market/bitstamp_2015-05-01_orders.csv", "exchange_timestamp", unix_time<milliseconds>{}, "price",
               50'414, {utc(2015y / 5 / 1, 4s), 236'470'000});
    check_file("market/dukascopy_style_2014-01-01_22h.csv", 1, date_time{}, 2, 882,
               {utc(2014y / 1 / 1, 22h + 59s + 209ms), 1'375'520});
    check_file("market/histdata_style_2020-01-01.csv", 1, date_time{.zone = "America/New_York"}, 3, 9'500,
               {utc(2020y / 1 / 1, 22h + 10s + 447ms), 1'121'920});
    check_file("market/kraken_BCHEUR.csv", 1, unix_time<seconds>{}, 2, 486,
               {utc(2023y / 1 / 2, 1h + 6min + 9s), 90'000'000});
    check_file("market/truefx_usdjpy_2013-01-01.csv", "timestamp", date_time{}, "bid", 1'000,
               {utc(2013y / 1 / 1, 22h + 2min + 35s + 907ms), 86'657'000});
    check_file("gps/suez_ais_2021-03.csv", "ais_pos_timestamp", date_time{}, "id", 22'287,
               {utc(2021y / 3 / 20, 1h + 25min), 1'000'000});
}

TEST_CASE("the bad headers of the csv-test-data suite are refused") {
    const auto folder = shared_file("data/csv-test-data/csv");
    if (!folder) return;
    struct Row {
        std::string foo, bar, baz;
    };
    const auto layout = columns<Row>(column<&Row::foo>("foo"), column<&Row::bar>("bar"), column<&Row::baz>("baz"));
    CHECK(all_of(read_csv(*folder / "header-simple.csv", layout)).at(0).baz == "3");
    for (const std::string fault : {"less-fields", "more-fields", "no-header", "wrong-header"}) {
        const auto error =
            error_of([&] { return all_of(read_csv(*folder / ("bad-header-" + fault + ".csv"), layout)); });
        CHECK_MESSAGE(error.find("expected") != std::string::npos, error);
    }
}

}  // namespace real_files
