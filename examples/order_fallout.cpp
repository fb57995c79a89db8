// An order must pass through several systems, each within its own time. One that does not is reported with its step.
#include <algorithm>
#include <vector>
#include <vigil/vigil.hpp>

#include "market.hpp"

using namespace vigil;
using namespace std::chrono_literals;

enum class System { gateway, risk, router, exchange, clearing };

struct Seen {
    timestamp time;
    int order;
    System by;
};

constexpr auto order = field<&Seen::order>;
constexpr auto by = field<&Seen::by>;

constexpr auto at(auto step, System where) { return step.where(step[by] == where); }

constexpr auto journey = sequence(
    at(event<Seen, "gateway">, System::gateway), at(event<Seen, "risk">, System::risk).within(50ms),
    at(event<Seen, "router">, System::router).within(20ms), at(event<Seen, "exchange">, System::exchange).within(200ms),
    at(event<Seen, "clearing">, System::clearing).within(5s));

int main() {
    int completed = 0;
    engine detector{
        rule("fallout", journey).per(order).then([&](const auto&) { ++completed; }).otherwise([](const auto& m) {
            fmt::print("{}  order {} did not reach {} in time\n", market::clock(m.time()), m.key(), m.waiting_for());
        })};

    market::dice dice;
    std::vector<Seen> log;
    for (int id = 1; id <= 1000; ++id) {
        timestamp time = market::open + id * 100ms;
        for (const System each : {System::gateway, System::risk, System::router, System::exchange, System::clearing}) {
            log.push_back({time, id, each});
            time += dice.between(1, 800) == 1 ? 10s : dice.between(1, 15) * 1ms;
        }
    }
    std::sort(log.begin(), log.end(), [](const Seen& a, const Seen& b) { return a.time < b.time; });

    detector.push(log);
    detector.advance_to(log.back().time + 1min);
    fmt::print("{} of 1000 orders went all the way\n", completed);
}
