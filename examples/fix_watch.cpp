// Finds the orders in a FIX log that no execution report answers within 500 ms.
#include <vigil/record/fix.hpp>
#include <vigil/vigil.hpp>

#include <fmt/core.h>

#include <cstdio>
#include <optional>
#include <string>
#include <variant>

using namespace vigil;
using namespace vigil::record;
using namespace std::chrono_literals;

namespace {

struct Order {
    timestamp time;
    std::string id;
};

// The report of an order that came by another route has no tag 11.
struct Report {
    timestamp time;
    std::optional<std::string> id;

    [[nodiscard]] std::string order_id() const { return id.value_or(""); }
};

constexpr auto order = event<Order, "order">;
constexpr auto report = event<Report, "report">;
constexpr auto id = field<&Order::id, &Report::order_id>;

constexpr auto sample = R"(# A is answered in time, B too late, and C never.
8=FIX.4.2|9=34|35=D|52=20240507-13:30:00.000|11=A|10=000|
8=FIX.4.2|9=34|35=D|52=20240507-13:30:00.100|11=B|10=000|
8=FIX.4.2|9=34|35=8|52=20240507-13:30:00.090|11=A|10=000|
8=FIX.4.2|9=29|35=0|52=20240507-13:30:00.400|10=000|
8=FIX.4.2|9=34|35=8|52=20240507-13:30:00.600|11=B|10=000|
8=FIX.4.2|9=34|35=D|52=20240507-13:30:01.000|11=C|10=000|
)";

template <class Event>
auto time_and_id() {
    return columns<Event>(column<&Event::time>(52), column<&Event::id>(11));
}

void watch(source log) {
    constexpr auto patience = 500ms;
    int orders = 0;
    int unacked = 0;
    engine detector{rule("unacked", sequence(order, not_within(patience, report))).per(id).then([&](const auto& m) {
        fmt::print("order {} has no report\n", m[order].id);
        ++unacked;
    })};
    detector.take_late_as_now();  // each side stamps by its own clock

    const auto layout = one_of(35, when("D", time_and_id<Order>()), when("8", time_and_id<Report>()));
    for (const auto& message : read_fix(std::move(log), layout.ignoring_others())) {
        if (std::holds_alternative<Order>(message)) ++orders;
        detector.push(message);
    }
    if (const auto end = detector.now()) detector.advance_to(*end + patience);
    fmt::print("orders: {}\nunacked: {}\n", orders, unacked);
}

}  // namespace

int main(int argc, char** argv) {
    try {
        watch(argc > 1 ? source::file(argv[1]) : source::text(sample, "sample"));
    } catch (const std::runtime_error& problem) {
        fmt::print(stderr, "{}\n", problem.what());
        return 1;
    }
}
