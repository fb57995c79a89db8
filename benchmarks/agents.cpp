// Agents against a plain hand-written state machine: whole processes, and events that concern none of those waiting.
#include <algorithm>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <queue>
#include <random>
#include <unordered_map>
#include <vector>
#include <vigil/agents.hpp>

#include "duel.hpp"

using namespace vigil;
using namespace std::chrono_literals;

namespace {

// An order is checked by two services, approved if it is large, and then filled. Each wait has a time-out.
constexpr auto check_time = 50ms;
constexpr auto approval_time = 500ms;
constexpr auto fill_time = 1s;
constexpr auto whole_time = 1200ms;
constexpr double approval_limit = 7500;

struct Order {
    timestamp time;
    int id;
    int qty;
};
struct Approval {
    timestamp time;
    int id;
};
struct Fill {
    timestamp time;
    int id;
    int qty;
};
struct Tick {
    timestamp time;
    int price;
};
struct Heartbeat {
    timestamp time;
};
struct CheckRisk {
    int id;
};
struct GetPrice {
    int id;
};
struct Verdict {
    bool passed;
};

double price_of(int id) { return 5 + id % 10; }

struct Row {
    enum class Kind : std::uint8_t { order, verdict, approval, fill };

    timestamp time;
    Kind kind;
    int id;
    int qty;
};

// One input in fifty never comes.
std::vector<Row> make_stream(int orders, std::chrono::nanoseconds gap) {
    std::mt19937 dice{7};
    const auto below = [&](int bound) { return static_cast<int>(dice() % static_cast<unsigned>(bound)); };
    std::vector<Row> rows;
    for (int id = 0; id < orders; ++id) {
        const int qty = 2 + below(1000);
        timestamp time = timestamp{1h} + id * gap;
        rows.push_back({time, Row::Kind::order, id, qty});
        const auto add = [&](Row::Kind kind, int most_microseconds, int amount) {
            time += 1us * (1 + below(most_microseconds));
            if (below(50) != 0) rows.push_back({time, kind, id, amount});
        };
        add(Row::Kind::verdict, 40'000, qty);
        if (qty * price_of(id) > approval_limit) add(Row::Kind::approval, 450'000, 0);
        add(Row::Kind::fill, 450'000, qty / 2);
        add(Row::Kind::fill, 450'000, qty - qty / 2);
    }
    std::ranges::sort(rows, {}, &Row::time);
    return rows;
}

struct Digest {
    std::int64_t finished = 0;
    std::int64_t failed = 0;
    std::int64_t strays = 0;
    std::uint64_t ends = 0;

    void end(bool well, int id, timestamp time) {
        ++(well ? finished : failed);
        ends += static_cast<std::uint64_t>(id) * static_cast<std::uint64_t>(time.time_since_epoch().count());
    }
    bool operator==(const Digest&) const = default;
};

class PlainRouter {
public:
    explicit PlainRouter(std::size_t orders) : asked_(orders) {}

    Digest digest;

    void advance_to(timestamp now) {
        while (!timers_.empty() && timers_.top().first <= now) {
            const auto [due, id] = timers_.top();
            timers_.pop();
            const auto found = processes_.find(id);
            if (found != processes_.end() && found->second.due == due) end(found, false, due);
        }
    }

    void take(const Row& row) {
        advance_to(row.time);
        if (row.kind == Row::Kind::order) return start(row);
        const auto found = processes_.find(row.id);
        if (found == processes_.end()) return ignore(row);
        Process& process = found->second;
        if (row.kind == Row::Kind::verdict && process.state == State::checking &&
            process.request == asked_[static_cast<std::size_t>(row.id)]) {
            if (row.qty > 990) return end(found, false, row.time);
            const bool is_large = process.price * process.qty > approval_limit;
            wait(row, process, is_large ? State::approving : State::working, is_large ? approval_time : fill_time);
        } else if (row.kind == Row::Kind::approval && process.state == State::approving) {
            wait(row, process, State::working, fill_time);
        } else if (row.kind == Row::Kind::fill && process.state == State::working) {
            process.filled += row.qty;
            if (process.filled >= process.qty) end(found, true, row.time);
        } else {
            ignore(row);
        }
    }

private:
    enum class State : std::uint8_t { checking, approving, working };

    struct Process {
        State state;
        int qty;
        int filled;
        double price;
        std::int64_t request;
        timestamp deadline;
        timestamp due;
    };
    using Processes = std::unordered_map<int, Process>;
    using Timer = std::pair<timestamp, int>;

    void start(const Row& row) {
        asked_[static_cast<std::size_t>(row.id)] = ++requests_;
        const Process fresh{State::checking, row.qty, 0, price_of(row.id), requests_, row.time + whole_time, {}};
        wait(row, processes_.emplace(row.id, fresh).first->second, State::checking, check_time);
    }

    void wait(const Row& row, Process& process, State state, std::chrono::nanoseconds patience) {
        process.state = state;
        process.due = std::min(process.deadline, row.time + patience);
        timers_.emplace(process.due, row.id);
    }

    void end(Processes::iterator found, bool well, timestamp time) {
        digest.end(well, found->first, time);
        processes_.erase(found);
    }

    void ignore(const Row& row) { digest.strays += row.kind != Row::Kind::fill ? 1 : 0; }

    Processes processes_;
    std::priority_queue<Timer, std::vector<Timer>, std::greater<>> timers_;
    std::vector<std::int64_t> asked_;
    std::int64_t requests_ = 0;
};

constexpr auto id = field<&Order::id, &Approval::id, &Fill::id>;
constexpr auto qty = field<&Order::qty, &Fill::qty>;
constexpr auto price = field<&Tick::price>;
constexpr auto part = event<Fill, "part">;
constexpr auto rest = event<Fill, "rest">;
constexpr auto tick = event<Tick, "tick">;
constexpr auto filled = sequence(repeat(part).at_least(0), rest.where(sum(part[qty]) + rest[qty] >= own<Order>[qty]));

struct Checking {};
struct Approving {};
struct Working {};

struct Router {
    using next = states<Checking, Approving, Working>;

    static auto enter(Order& order, Checking) {
        return call(CheckRisk{order.id}, GetPrice{order.id}).within(check_time);
    }
    static next resume(Order& order, Checking, std::optional<Verdict> risk, std::optional<double> quote) {
        if (!risk || !risk->passed) return fail("risk");
        if (*quote * order.qty > approval_limit) return go_to(Approving{});
        return go_to(Working{});
    }

    static auto enter(Order&, Approving) { return wait_at<Approval>().within(approval_time); }
    static next resume(Order&, Approving, const Approval&) { return go_to(Working{}); }

    static auto enter(Order&, Working) { return wait_for<&filled>().within(fill_time); }
    static next resume(Order&, Working, const auto&) { return finish(); }
};

template <bool ByHandle>
Digest route_with_agents(const std::vector<Row>& rows, std::size_t orders) {
    Digest digest;
    std::vector<ticket<int, Verdict>> asked(orders);
    const auto router = agent<Order>("router", Router{})
                            .per(id)
                            .deadline(whole_time)
                            .service([](GetPrice request) { return price_of(request.id); })
                            .service([&](CheckRisk request, ticket<int, Verdict> given) {
                                asked[static_cast<std::size_t>(request.id)] = given;
                            })
                            .then([&](const auto& end) { digest.end(true, end.key(), end.time()); })
                            .otherwise([&](const auto& end) { digest.end(false, end.key(), end.time()); })
                            .on_stray([&](const auto&, stray) { ++digest.strays; });
    engine detector{router};
    const auto agents = detector[router];
    for (const Row& row : rows) {
        const auto& ticket = asked[static_cast<std::size_t>(row.id)];
        const Verdict verdict{row.qty <= 990};
        if (ByHandle) detector.advance_to(row.time);
        if (row.kind == Row::Kind::order) {
            const Order order{row.time, row.id, row.qty};
            ByHandle ? agents.start(order) : detector.push(order);
        } else if (row.kind == Row::Kind::verdict) {
            ByHandle ? agents.reply(ticket, verdict) : detector.push(ticket.answer(verdict, row.time));
        } else if (row.kind == Row::Kind::approval) {
            const Approval approval{row.time, row.id};
            ByHandle ? agents.resume(approval) : detector.push(approval);
        } else {
            detector.push(Fill{row.time, row.id, row.qty});
        }
    }
    detector.advance_to(rows.back().time + 1min);
    return digest;
}

void race_processes(std::string_view how_many, std::chrono::nanoseconds gap) {
    constexpr int orders = 300'000;
    const std::vector<Row> rows = make_stream(orders, gap);
    const auto plain = [&] {
        PlainRouter router{orders};
        for (const Row& row : rows) router.take(row);
        router.advance_to(rows.back().time + 1min);
        return router.digest;
    };
    duel::race(fmt::format("{} at once, pushed", how_many), orders, plain,
               [&] { return route_with_agents<false>(rows, orders); });
    duel::race(fmt::format("{} at once, through the handle", how_many), orders, plain,
               [&] { return route_with_agents<true>(rows, orders); });
}

// An order rests until it is filled, or the price falls to its `qty`.
constexpr auto touched = any_of(rest, tick.where(tick[price] <= own<Order>[qty]));

struct Resting {
    using next = states<Working>;

    static auto enter(Order&, Working) { return wait_for<&touched>(); }
    static next resume(Order&, Working, const auto&) { return finish(); }
};

void race_unrelated(int waiting) {
    constexpr int events = 2'000'000;
    timestamp now{1h};
    engine detector{agent<Order>("resting", Resting{}).per(id).broadcast<Tick>().deadline(24h)};
    std::unordered_map<int, Order> by_id;
    std::multimap<int, int, std::greater<>> by_limit;
    std::multimap<timestamp, int> by_deadline;
    for (int each = 0; each < waiting; ++each) {
        const Order order{now, each, 1 + each % 1000};
        detector.push(order);
        by_id.emplace(each, order);
        by_limit.emplace(order.qty, each);
        by_deadline.emplace(now + 24h, each);
    }

    std::mt19937 dice{7};
    std::vector<int> values(events);
    for (int& value : values) value = waiting + 1 + static_cast<int>(dice() % 1'000'000);
    const auto race = [&](std::string_view name, const auto& make, const auto& concerns_any) {
        const auto plain = [&] {
            std::size_t left = by_id.size();
            timestamp time = now;
            for (const int value : values)
                left -= (time += 1us) >= by_deadline.begin()->first || concerns_any(value) ? 1U : 0U;
            return left;
        };
        const auto with_agents = [&] {
            timestamp time = now;
            for (const int value : values) detector.push(make(time += 1us, value));
            now = time;
            return detector.pending_attempts();
        };
        duel::race(fmt::format("{} waiting: {}", waiting, name), events, plain, with_agents);
    };
    race("another type", [](timestamp time, int) { return Heartbeat{time}; }, [](int) { return false; });
    race(
        "a tick above all limits", [](timestamp time, int value) { return Tick{time, value}; },
        [&](int value) { return value <= by_limit.begin()->first; });
    race(
        "a fill of another order", [](timestamp time, int value) { return Fill{time, value, 1}; },
        [&](int value) { return by_id.contains(value); });
}

}  // namespace

int main() {
    duel::heading("a whole process");
    race_processes("about 100", 5ms);
    race_processes("about 100,000", 5us);
    duel::heading("an event that concerns no agent");
    race_unrelated(1000);
    race_unrelated(1'000'000);
}
