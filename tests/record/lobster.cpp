#include <demo/lobster.hpp>
#include <demo/sample.hpp>
#include <map>
#include <shared_files.hpp>

#include "support.hpp"

namespace lobster_files {

using vigil::record::source;

TEST_CASE("a LOBSTER row is on the day in the file's name, at the time that the file holds") {
    const auto messages =
        all_of(lobster::read(source::text("34200.004241176999,4,16113575,18,5853300,-1\n"
                                          "34201,6,-1,100,5853300,1\n"
                                          "34202,7,0,0,-1,-1\n",
                                          "2001-01-01/MSFT_2019-03-04_34200000_message_1.csv")));
    REQUIRE(messages.size() == 3);
    const auto& execution = std::get<lobster::Execution>(messages[0]);
    CHECK(execution.time == utc(2019y / 3 / 4, 9h + 30min + 4'241'176ns));
    CHECK(execution.id == 16'113'575);
    CHECK(execution.shares == 18);
    CHECK(execution.price == 5'853'300);
    CHECK(execution.side == lobster::Side::sell);
    CHECK(std::holds_alternative<lobster::Other>(messages[1]));
    CHECK(std::holds_alternative<lobster::Other>(messages[2]));
    CHECK(lobster::day_of("messages.csv") == std::chrono::sys_days{2012y / 6 / 21});
}

TEST_CASE("a bad LOBSTER row is named by file, line and column") {
    const auto read = [] { return all_of(lobster::read(source::text("1,1,1,1,1,1\n2,1,2,-5,1,1\n", "a.csv"))); };
    CHECK(error_of(read) ==
          "a.csv: line 2, column 4 (size): expected a whole number from 0 to 4294967295, found \"-5\"");
}

TEST_CASE("every row of the AAPL file is read as its kind") {
    const auto path = shared_file("data/market/AAPL_2012-06-21_34200000_37800000_message_50.csv");
    if (!path) return;
    std::array<int, 5> counts{};
    for (const auto& message : lobster::read(*path)) ++counts.at(message.index());
    CHECK(counts == std::array{44256, 469, 41004, 4067, 2201});
}

TEST_CASE("the sample is a consistent order book, and its seed decides it") {
    CHECK(lobster::sample(7, 500) == lobster::sample(7, 500));
    CHECK(lobster::sample(7, 500) != lobster::sample(8, 500));

    std::map<std::uint64_t, std::int64_t> open_shares;
    std::array<int, 5> counts{};
    vigil::timestamp latest{};
    bool consistent = true;
    for (const auto& message : lobster::read(source::text(lobster::sample(1, 20'000)))) {
        ++counts.at(message.index());
        std::visit(
            [&]<class Event>(const Event& event) {
                consistent = consistent && std::exchange(latest, event.time) <= event.time;
                if constexpr (std::same_as<Event, lobster::Add>) {
                    consistent = consistent && open_shares.emplace(event.id, event.shares).second;
                } else if constexpr (!std::same_as<Event, lobster::Other>) {
                    const std::int64_t left = open_shares.at(event.id) -= event.shares;
                    consistent = consistent && (std::same_as<Event, lobster::Delete> ? left == 0 : left >= 0);
                }
            },
            message);
    }
    CHECK(consistent);
    CHECK(std::ranges::min(counts) > 0);
}

}  // namespace lobster_files
