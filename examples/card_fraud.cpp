// One card at cash machines in several cities within 30 minutes, and withdrawals past a card's daily limit.
#include <string>
#include <vector>
#include <vigil/vigil.hpp>

#include "market.hpp"

using namespace vigil;
using namespace std::chrono_literals;

struct Withdrawal {
    timestamp time;
    int card;
    std::string city;
    int amount;
};

struct Account {
    int card;
    int daily_limit;
};

constexpr auto withdrawal = event<Withdrawal, "withdrawal">;
constexpr auto card = field<&Withdrawal::card, &Account::card>;
constexpr auto city = field<&Withdrawal::city>;
constexpr auto amount = field<&Withdrawal::amount>;

constexpr auto cities = view(withdrawal).last(30min).distinct_count(city);
constexpr auto spent = view(withdrawal).batch(24h).sum(amount);
constexpr auto allowed = view(event<Account, "account">).by(card).latest()[field<&Account::daily_limit>];

int main() {
    engine detector{// A state, so there is one alert however many more withdrawals follow.
                    rule("cloned", holds(cities >= 3)).per(card).then([](const auto& m) {
                        fmt::print("{}  card {} was used in {} cities within 30 minutes\n", market::clock(m.time()),
                                   m.key(), m[cities]);
                    }),
                    rule("over limit", withdrawal.where(spent > allowed)).per(card).then([](const auto& m) {
                        fmt::print("{}  card {} has drawn {} today, against a limit of {}\n", market::clock(m.time()),
                                   m.key(), m[spent], m[allowed]);
                    })};

    detector.load(std::vector<Account>{{1001, 500}, {1002, 2000}, {1003, 300}});

    const timestamp start = market::open;
    detector.push(std::vector<Withdrawal>{
        {start, 1001, "Leeds", 200},
        {start + 5min, 1002, "York", 100},
        {start + 12min, 1002, "Madrid", 400},
        {start + 20min, 1003, "Bath", 250},
        {start + 21min, 1002, "Riga", 400},
        {start + 22min, 1002, "Riga", 400},
        {start + 3h, 1001, "York", 200},
        {start + 8h, 1001, "Hull", 150},
        {start + 23h, 1003, "Bath", 250},  // the next day
    });
}
