// Filters, mailboxes and the history, each beside the plain version in plain.hpp.
#include <unistd.h>

#include <filesystem>
#include <random>
#include <vigil/history.hpp>
#include <vigil/subscriptions.hpp>

#include "../duel.hpp"
#include "plain.hpp"

using namespace vigil;
using namespace std::chrono_literals;

namespace {

const broker<Tick> hub;
std::mt19937_64 bits{6};

int below(int count) { return static_cast<int>(bits() % static_cast<unsigned>(count)); }
double between(double low, double high) { return low + (high - low) * below(1 << 30) / (1 << 30); }
std::string symbol_of(int number) { return fmt::format("S{}", number); }

std::vector<Tick> make_ticks(int count, int accounts, int symbols) {
    std::vector<Tick> ticks;
    ticks.reserve(static_cast<std::size_t>(count));
    for (int i = 0; i < count; ++i)
        ticks.push_back({timestamp{i * 1us}, symbol_of(below(symbols)), below(accounts), between(100, 200)});
    return ticks;
}

// One engine serves all the passes, so its clock stands still.
struct Desk {
    engine<broker<Tick>> detector{hub};
    broker<Tick>::handle clients = detector[hub];

    void push(const Tick& tick) { detector.push(tick, timestamp{}); }
};

// `describe` makes a filter, and gives the same to the plain version.
template <class Plain>
void race_filters(std::string_view shape, int subscriptions, const auto& describe) {
    std::int64_t digest = 0;
    Plain by_hand;
    Desk desk;
    for (int i = 0; i < subscriptions; ++i) {
        const plain::Subscriber subscriber{timestamp{30min},
                                           [&digest, i](const Tick& tick) { digest += tick.account + i; }};
        desk.clients.subscribe(events_of<Tick>().where(describe(by_hand, subscriber, i)), 30min,
                               [&digest, i](const notice<Tick>& n) { digest += n.get<Tick>().account + i; });
    }
    const std::vector<Tick> ticks = make_ticks(200'000, 2 * subscriptions, subscriptions / 20);
    const auto feed = [&](auto& target) {
        digest = 0;
        for (const Tick& tick : ticks) target.push(tick);
        return digest;
    };
    duel::race(
        fmt::format("{}, {}", shape, subscriptions), ticks.size(), [&] { return feed(by_hand); },
        [&] { return feed(desk); });
}

// Whatever the number of subscriptions, an event reaches about half of one.
void race_filters(int count) {
    race_filters<plain::ByAccount>("account == a", count, [](auto& by_hand, const auto& subscriber, int i) {
        by_hand.subscribers[2 * i].push_back(subscriber);
        return where("account", "==", 2 * i);
    });
    race_filters<plain::ByThreshold>(
        "symbol == s && price > p", count, [&](auto& by_hand, const auto& subscriber, int i) {
            const double threshold = between(180, 260);
            by_hand.subscribers[symbol_of(i / 20)].emplace(threshold, subscriber);
            return where("symbol", "==", symbol_of(i / 20)) && where("price", ">", threshold);
        });
    race_filters<plain::ByBand>("a <= price && price < b", count, [&](auto& by_hand, const auto& subscriber, int) {
        const double low = between(100, 200);
        const double high = low + between(10, 90) / count;
        by_hand.subscribers.emplace(low, std::pair{high, subscriber});
        by_hand.widest = std::max(by_hand.widest, 1.001 * (high - low));
        return where("price", ">=", low) && where("price", "<", high);
    });
}

// Every tick goes to every mailbox, and they are emptied each time that `depth` are waiting.
template <class Queue>
void race_mailboxes(std::string_view order, const std::vector<rank_criterion>& ranking, std::size_t boxes,
                    std::size_t depth) {
    plain::Mailboxes<Queue> by_hand{{}, {}, depth};
    Desk desk;
    for (std::uint64_t id = 1; id <= boxes; ++id) {
        by_hand.subscribers.push_back(&by_hand.boxes[id]);
        desk.clients.subscribe(events_of<Tick>(), 30min, mailbox{depth, when_full::error, ranking});
    }
    const std::vector<Tick> ticks = make_ticks(static_cast<int>(200'000 / boxes), 1000, 100);
    const auto feed = [&](auto& target, const auto& pull_account) {
        std::uint64_t digest = 0;
        for (std::size_t start = 0; start < ticks.size(); start += depth) {
            for (std::size_t i = start; i < start + depth; ++i) target.push(ticks[i]);
            for (std::uint64_t id = 1; id <= boxes; ++id) {
                for (std::size_t i = 0; i < depth; ++i)
                    digest = digest * 31 + static_cast<std::uint64_t>(pull_account(id));
            }
        }
        return digest;
    };
    duel::race(
        fmt::format("{}, {} of {}", order, boxes, depth), ticks.size() * boxes,
        [&] { return feed(by_hand, [&](std::uint64_t id) { return by_hand.pull(id)->account; }); },
        [&] {
            return feed(desk,
                        [&](std::uint64_t id) { return desk.clients.pull(subscription_id{id})->get<Tick>().account; });
        });
}

// Each pass adds to the same two files, and ends on a whole transaction of the plain one.
void race_history(const std::filesystem::path& folder) {
    constexpr int accounts = 2000;
    const std::vector<Tick> ticks = make_ticks(20'000, accounts, 100);
    plain::History by_hand{folder / "plain.db"};
    const history::store<Tick> log{folder / "vigil.db", {.correlations = {{"account", {"account"}}}}};
    engine detector{history::keep_events(log)};
    timestamp plain_time;
    timestamp vigil_time;
    const auto keep_plainly = [&] {
        for (Tick tick : ticks) tick.time = plain_time += 1us, by_hand.push(tick);
        return plain_time;
    };
    const auto keep = [&] {
        for (Tick tick : ticks) tick.time = vigil_time += 1us, detector.push(tick);
        return vigil_time;
    };
    duel::race(
        "keeping, until it is on the disk", ticks.size(), [&] { return keep_plainly(); },
        [&] { return keep(), log.flush(), vigil_time; });
    duel::race("keeping, on the event's path", ticks.size(), keep_plainly, keep);

    const auto sum_prices = [](const auto& about, const auto& tick_of) {
        double total = 0;
        for (int account = 0; account < accounts / 10; ++account) {
            for (const auto& each : about(account)) total += tick_of(each).price;
        }
        return total;
    };
    duel::race(
        "finding one account's, per entry", ticks.size() * duel::passes / 5,
        [&] { return sum_prices([&](int id) { return by_hand.about(id); }, std::identity{}); },
        [&] {
            return sum_prices([&](int id) { return log.find(all_events(), {.about = {{"account", id}}}); },
                              [](const history::entry<Tick>& each) -> const Tick& { return each.get<Tick>(); });
        });
}

}  // namespace

int main() {
    duel::heading("filter, subscriptions: per event");
    for (const int count : {100, 100'000}) race_filters(count);

    duel::heading("mailboxes, depth: per notice");
    for (const auto& [boxes, depth] : {std::pair<std::size_t, std::size_t>{1, 100}, {100, 100}, {1, 100'000}}) {
        race_mailboxes<std::queue<Tick>>("in order", {}, boxes, depth);
        race_mailboxes<std::priority_queue<Tick, std::vector<Tick>, plain::Cheaper>>(
            "by priority", {by_priority("price")}, boxes, depth);
    }

    duel::heading("history: per event");
    const auto folder = std::filesystem::temp_directory_path() / fmt::format("vigil-bench-{}", getpid());
    std::filesystem::create_directories(folder);
    race_history(folder);
    std::filesystem::remove_all(folder);
}
