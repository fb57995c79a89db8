#include "recordings.hpp"

#include <filesystem>
#include <string_view>
#include <vigil/record/csv.hpp>

namespace patterns {
namespace {

using namespace vigil::record;

struct BookRow {
    timestamp time;
    std::string action;
    std::uint64_t id;
    double price;
    std::int64_t size;
    Side side;
};

void read_book(std::string_view name, const auto& layout, const auto& take) {
    const auto path = std::filesystem::path{VIGIL_SHARED_DIR} / "data" / "market" / name;
    if (!std::filesystem::exists(path)) return;
    for (const BookRow& row : read_csv(path, layout))
        take(row.action, BookMessage{row.time, row.id, row.price, row.size, row.side});
}

}  // namespace

feed<Added, Deleted, Executed> nasdaq_book() {
    const since_midnight<std::chrono::seconds> new_york{std::chrono::year{2012} / 6 / 21, "America/New_York"};
    feed<Added, Deleted, Executed> events;
    read_book("AAPL_2012-06-21_34200000_37800000_message_50.csv",
              columns<BookRow>(column<&BookRow::time>(1, new_york), column<&BookRow::action>(2),
                               column<&BookRow::id>(3), column<&BookRow::size>(4), column<&BookRow::price>(5),
                               column<&BookRow::side>(6, named<Side>{{"1", Side::buy}, {"-1", Side::sell}})),
              [&](std::string_view action, const BookMessage& message) {
                  if (action == "1") events.emplace_back(Added{message});
                  if (action == "3") events.emplace_back(Deleted{message});
                  if (action == "4") events.emplace_back(Executed{message});
              });
    return events;
}

feed<Added, Deleted> bitstamp_book() {
    feed<Added, Deleted> events;
    read_book(
        "bitstamp_2015-05-01_orders.csv",
        columns<BookRow>(column<&BookRow::time>("timestamp", unix_time<std::chrono::milliseconds>{}),
                         column<&BookRow::action>("action"), column<&BookRow::id>("id"),
                         column<&BookRow::size>("volume"), column<&BookRow::price>("price"),
                         column<&BookRow::side>("direction", named<Side>{{"bid", Side::buy}, {"ask", Side::sell}})),
        [&](std::string_view action, const BookMessage& message) {
            if (action == "created") events.emplace_back(Added{message});
            if (action == "deleted") events.emplace_back(Deleted{message});
        });
    return events;
}

}  // namespace patterns
