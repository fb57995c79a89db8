// Instances, reports, warnings and levels, each beside a plain hand-written version.
#include <cstdint>
#include <deque>
#include <queue>
#include <random>
#include <unordered_map>
#include <vector>
#include <vigil/levels.hpp>

#include "duel.hpp"

namespace {

using namespace vigil;
using namespace std::chrono_literals;
using digest = std::uint64_t;

struct Trade {
    timestamp time;
    std::uint64_t account;
    std::uint32_t kind;  // from 0 to 31
    std::uint32_t qty;
};
using trades = std::vector<Trade>;

struct Pause {
    timestamp time;
    std::uint64_t account;
};

constexpr auto trade = event<Trade, "trade">;
constexpr auto second = event<Trade, "second">;
constexpr auto third = event<Trade, "third">;
constexpr auto paused = event<Pause, "paused">;
constexpr auto account = field<&Trade::account, &Pause::account>;
constexpr auto kind = field<&Trade::kind>;
constexpr auto qty = field<&Trade::qty>;

digest word(timestamp time) { return static_cast<digest>(time.time_since_epoch().count()); }

// Each account trades about once a second.
trades make_trades(std::size_t count, std::size_t accounts) {
    std::mt19937_64 random{1};
    std::vector<std::uint64_t> ids(accounts);
    for (std::uint64_t& id : ids) id = random();
    trades all(count);
    timestamp time;
    for (Trade& each : all) {
        time += std::chrono::nanoseconds{1 + random() % (2'000'000'000 / accounts)};
        each = {time, ids[random() % accounts], static_cast<std::uint32_t>(random() % 32),
                static_cast<std::uint32_t>(random() % 100)};
    }
    return all;
}

class timers {
public:
    void set(timestamp due, std::uint64_t key) { queue_.emplace(due, key); }

    void fire(timestamp now, const auto& on_due) {
        while (!queue_.empty() && queue_.top().first <= now) {
            const auto [due, key] = queue_.top();
            queue_.pop();
            on_due(due, key);
        }
    }

private:
    using entry = std::pair<timestamp, std::uint64_t>;
    std::priority_queue<entry, std::vector<entry>, std::greater<>> queue_;
};

void race(std::string_view name, const trades& all, const auto& by_hand, const auto& make_part) {
    const auto plain = [&] {
        digest found = 0;
        by_hand(found);
        return found;
    };
    duel::race(name, all.size(), plain, [&] {
        digest found = 0;
        engine detector{make_part(found)};
        for (const Trade& each : all) detector.push(each);
        return found;
    });
}

// A session starts at one event, and ends at another, at its fourth large trade, or after 20 s.
void sessions(const trades& all) {
    const auto by_hand = [&](digest& found) {
        struct session {
            timestamp ends;
            digest matches = 0;
        };
        std::unordered_map<std::uint64_t, session> open;
        timers due;
        for (const Trade& t : all) {
            due.fire(t.time, [&](timestamp time, std::uint64_t key) {
                const auto aged = open.find(key);
                if (aged == open.end() || aged->second.ends != time) return;
                found += word(time) + aged->second.matches;
                open.erase(aged);
            });
            auto at = open.find(t.account);
            if (at == open.end()) {
                if (t.kind >= 4) continue;
                at = open.emplace(t.account, session{t.time + 20s}).first;
                due.set(t.time + 20s, t.account);
            }
            if ((t.qty >= 90 && ++at->second.matches == 4) || t.kind == 31) {
                found += word(t.time) + at->second.matches;
                open.erase(at);
            }
        }
    };
    race("sessions with three ends", all, by_hand, [](digest& found) {
        return rule("r", trade.where(trade[qty] >= 90))
            .per(account)
            .start_on(trade.where(trade[kind] < 4))
            .end_on(trade.where(trade[kind] == 31))
            .end_after(4)
            .end_after(20s)
            .on_end([&](const auto& end) { found += word(end.time()) + end.matches(); });
    });
}

// Large trades are counted until the account has been quiet for 2 s.
void until_quiet(const trades& all) {
    const auto by_hand = [&](digest& found) {
        struct spell {
            timestamp latest;
            digest matches = 0;
        };
        std::unordered_map<std::uint64_t, spell> active;
        timers due;
        for (const Trade& t : all) {
            due.fire(t.time, [&](timestamp time, std::uint64_t key) {
                const auto at = active.find(key);
                if (at->second.latest + 2s != time) return;
                found += word(time) + at->second.matches;
                active.erase(at);
            });
            spell& current = active[t.account];
            current = {t.time, current.matches + (t.qty >= 90 ? 1 : 0)};
            due.set(t.time + 2s, t.account);
        }
    };
    race("an end when a view empties", all, by_hand, [](digest& found) {
        return rule("r", trade.where(trade[qty] >= 90))
            .per(account)
            .end_when_empty(view(trade).last(2s))
            .on_end([&](const auto& end) { found += word(end.time()) + end.matches(); });
    });
}

void reports(const trades& all) {
    const auto by_hand = [&](digest& found) {
        struct held {
            digest count = 0;
            Trade first;
            Trade last;
        };
        std::unordered_map<std::uint64_t, held> files;
        timers due;
        const auto report = [&](auto at, timestamp time) {
            found += word(time) + at->second.count + at->second.first.qty * at->second.last.qty;
            files.erase(at);
        };
        for (const Trade& t : all) {
            due.fire(t.time, [&](timestamp time, std::uint64_t key) {
                if (const auto at = files.find(key); at != files.end() && at->second.first.time + 10s == time)
                    report(at, time);
            });
            if (t.qty < 50) continue;
            const auto [at, is_new] = files.try_emplace(t.account, held{0, t, t});
            if (is_new) due.set(t.time + 10s, t.account);
            at->second.last = t;
            if (++at->second.count == 6) report(at, t.time);
        }
    };
    race("a report every 6 matches or 10 s", all, by_hand, [](digest& found) {
        return rule("r", trade.where(trade[qty] >= 50)).per(account).report_every(6, 10s).report([&](const auto& r) {
            found += word(r.time()) + r.count() + r.first()[trade].qty * r.last()[trade].qty;
        });
    });
}

// The rival forgets a key once it has cooled, as the rule does.
void cooldown(const trades& all) {
    const auto by_hand = [&](digest& found) {
        std::unordered_map<std::uint64_t, timestamp> cooling;
        timers due;
        for (const Trade& t : all) {
            due.fire(t.time, [&](timestamp, std::uint64_t key) { cooling.erase(key); });
            if (t.qty < 50 || !cooling.try_emplace(t.account, t.time + 5s).second) continue;
            due.set(t.time + 5s, t.account);
            found += word(t.time);
        }
    };
    race("a cooldown", all, by_hand, [](digest& found) {
        return rule("r", trade.where(trade[qty] >= 50)).per(account).cooldown(5s).then([&](const auto& m) {
            found += word(m.time());
        });
    });
}

// Three kinds of trade in order within 20 s, with a warning after two, and both outcomes.
void warnings(const trades& all) {
    const auto by_hand = [&](digest& found) {
        struct attempt {
            timestamp deadline;
            bool warned = false;
        };
        std::unordered_map<std::uint64_t, attempt> pending;
        timers due;
        for (const Trade& t : all) {
            due.fire(t.time, [&](timestamp time, std::uint64_t key) {
                const auto at = pending.find(key);
                if (at == pending.end() || at->second.deadline != time) return;
                found += 3 * word(time);
                pending.erase(at);
            });
            const auto at = pending.find(t.account);
            if (at == pending.end() && t.kind < 4) {
                pending.emplace(t.account, attempt{t.time + 20s});
                due.set(t.time + 20s, t.account);
            } else if (at != pending.end() && !at->second.warned && t.kind >= 28) {
                at->second.warned = true;
                found += word(t.time);
            } else if (at != pending.end() && at->second.warned && t.qty >= 90) {
                found += 2 * word(t.time);
                pending.erase(at);
            }
        }
    };
    race("a warning and both outcomes", all, by_hand, [](digest& found) {
        const auto adding = [&](digest weight) {
            return [&found, weight](const auto& m) { found += weight * word(m.time()); };
        };
        return rule("r", sequence(trade.where(trade[kind] < 4), second.where(second[kind] >= 28),
                                  third.where(third[qty] >= 90))
                             .within(20s))
            .per(account)
            .one_at_a_time()
            .warn_at(third, adding(1))
            .then(adding(2))
            .otherwise(adding(3));
    });
}

// Pauses of 2 s, and then three of those in half a minute.
void levels(const trades& all) {
    const auto by_hand = [&](digest& found) {
        std::unordered_map<std::uint64_t, timestamp> latest;
        std::unordered_map<std::uint64_t, std::deque<timestamp>> pauses;
        timers due;
        for (const Trade& t : all) {
            due.fire(t.time, [&](timestamp time, std::uint64_t key) {
                if (latest[key] + 2s != time) return;
                std::deque<timestamp>& recent = pauses[key];
                while (!recent.empty() && recent.front() + 30s <= time) recent.pop_front();
                recent.push_back(time);
                if (recent.size() >= 3) found += word(time);
            });
            latest[t.account] = t.time;
            due.set(t.time + 2s, t.account);
        }
    };
    race("two levels", all, by_hand, [](digest& found) {
        const auto quiet = rule("quiet", sequence(trade, not_within(2s, second))).per(account).emit([](const auto& m) {
            return Pause{m.time(), m.key()};
        });
        const auto often = rule("often", count_in_window(3, 30s, paused)).per(account).then([&](const auto& m) {
            found += word(m.time());
        });
        return stack("s", level(quiet), level(often));
    });
}

}  // namespace

int main() {
    for (const std::size_t accounts : {100U, 20'000U}) {
        const trades all = make_trades(600'000, accounts);
        duel::heading(fmt::format("per event, with {} keys", accounts));
        for (const auto feature : {sessions, until_quiet, reports, cooldown, warnings, levels}) feature(all);
    }
}
