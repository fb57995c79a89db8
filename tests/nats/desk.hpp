// The rules of the tests, a stream for them, and what one engine finds in it.
#pragma once

#include <doctest/doctest.h>

#include <algorithm>
#include <boost/describe.hpp>
#include <exception>
#include <random>
#include <span>
#include <string>
#include <thread>
#include <variant>
#include <vector>
#include <vigil/nats.hpp>

#include "../../examples/local_nats.hpp"

namespace desk {

using namespace vigil;
using namespace std::chrono_literals;
using local::eventually;

struct Order {
    timestamp time;
    std::uint64_t id;
    std::string trader;
    char symbol[4];
    double price;
};
struct Ack {
    timestamp time;
    std::uint32_t id;
};
struct Quote {
    timestamp time;
    char symbol[4];
    double price;
};
struct Halt {
    timestamp time;
};
struct Strike {
    timestamp time;
    std::string trader;
    std::uint64_t cause;
};
struct Alarm {
    timestamp time;
    std::uint64_t cause;
};
BOOST_DESCRIBE_STRUCT(Order, (), (time, id, trader, symbol, price))
BOOST_DESCRIBE_STRUCT(Ack, (), (time, id))
BOOST_DESCRIBE_STRUCT(Quote, (), (time, symbol, price))
BOOST_DESCRIBE_STRUCT(Halt, (), (time))
BOOST_DESCRIBE_STRUCT(Strike, (), (time, trader, cause))
BOOST_DESCRIBE_STRUCT(Alarm, (), (time, cause))

inline constexpr auto order = event<Order, "order">;
inline constexpr auto ack = event<Ack, "ack">;
inline constexpr auto quote = event<Quote, "quote">;
inline constexpr auto halt = event<Halt, "halt">;
inline constexpr auto strike = event<Strike, "strike">;
inline constexpr auto again = event<Strike, "again">;
inline constexpr auto alarm = event<Alarm, "alarm">;
inline constexpr auto echo = event<Alarm, "echo">;

inline constexpr auto id = field<&Order::id, &Ack::id>;
inline constexpr auto trader = field<&Order::trader, &Strike::trader>;
inline constexpr auto symbol = field<&Order::symbol, &Quote::symbol>;
inline constexpr auto price = field<&Order::price, &Quote::price>;

// Many keys emit at one deadline or broadcast.
inline auto unacked(std::chrono::milliseconds patience = 50ms) {
    return rule("unacked", sequence(order, any_of(after(patience), halt).unless(ack)))
        .per(id)
        .broadcast<Halt>()
        .emit([](const auto& m) { return Strike{m.time(), m[order].trader, m[order].id}; });
}

// Many keys emit as their batches close.
inline auto bars() {
    static constexpr auto bar = view(quote).batch(100ms);
    return rule("bars", end_of(bar)).per(symbol).emit([](const auto& m) {
        return Strike{m.time(), "house", static_cast<std::uint64_t>(m[bar.max(price)])};
    });
}

// It reads a table with another key than its own, and all its keys emit as the host ends them.
inline auto dear() {
    static constexpr auto touch = view(quote).by(symbol).latest();
    return rule("dear", order.where(order[price] > touch[price] + 60))
        .per(trader)
        .on_end(emitting([](const auto& ended) {
            return Strike{ended.time(), "house", static_cast<std::uint64_t>(ended.key().at(2))};
        }));
}

// It pairs what it hears, so any change in their order changes all its later matches.
inline auto twice() {
    return rule("twice", sequence(strike, again)).per(trader).skip_past_match().emit([](const auto& m) {
        return Alarm{m.time(), m[again].cause};
    });
}

// So does this, and it hears what it emits.
inline auto echoes() {
    return rule("echoes", sequence(alarm, echo)).global().skip_past_match().emit([](const auto& m) {
        return m[echo].cause % 2 == 0 ? std::optional{Alarm{m.time(), m[alarm].cause}} : std::nullopt;
    });
}

inline nats::cluster join(const nats::cluster_options& options, const decltype(unacked())& first = unacked()) {
    return nats::cluster{options, first, bars(), dear(), twice(), echoes()};
}

using Event = std::variant<Order, Ack, Quote, Halt>;

inline timestamp time_of(const Event& any) {
    return std::visit([](const auto& each) { return each.time; }, any);
}

// About eight events share each time.
inline std::vector<Event> flow(std::size_t count, unsigned seed) {
    std::mt19937 random{seed};
    const auto below = [&](std::uint32_t limit) { return static_cast<std::uint32_t>(random() % limit); };
    std::vector<Event> events;
    timestamp now{24h};
    for (std::uint32_t last_id = 0; events.size() < count;) {
        if (below(8) == 0) now += 10ms;
        const char letter = static_cast<char>('A' + below(6));
        if (const std::uint32_t kind = below(100); kind < 45) {
            events.emplace_back(Order{now, ++last_id, fmt::format("t.{} *", below(5)), {letter}, 1.0 * below(100)});
        } else if (kind < 80) {
            events.emplace_back(Ack{now, last_id - std::min(last_id, below(4))});
        } else if (kind < 99) {
            events.emplace_back(Quote{now, {letter}, 1.0 * below(100)});
        } else {
            events.emplace_back(Halt{now});
        }
    }
    return events;
}

inline std::vector<std::string> sorted(std::vector<std::string> lines) {
    std::ranges::sort(lines);
    return lines;
}

inline auto writing_engine(nats::detail::write_match write) {
    return engine{unacked().then(write), bars().then(write), dear().then(write), twice().then(write),
                  echoes().then(write)};
}

inline std::vector<std::string> of_one_key(std::vector<std::string> lines) {
    std::erase_if(lines, [](const std::string& line) { return line.find(R"("rule":"echoes")") == line.npos; });
    return lines;
}

// What a cluster's matches are held against.
class OneEngine {
public:
    void push(std::span<const Event> events) { detector_.push(events); }
    void load(const Quote& row) { detector_.load(row); }
    void advance_to(timestamp time) { detector_.advance_to(time); }
    void end_instances() { detector_.end_instances(); }

    void check(const nats::cluster& spread, const nats::cluster_options& options) const {
        REQUIRE(spread.wait_until_idle(2min));
        const std::vector<std::string> lines = nats::reader{options}.rest();
        const std::vector<std::string> found = sorted(lines);
        const std::vector<std::string> expected = sorted(written_.matches);
        CHECK(!expected.empty());
        CHECK(found.size() == expected.size());
        const auto [stray, missing] = std::ranges::mismatch(found, expected);
        REQUIRE((stray != found.end() ? *stray : "") == (missing != expected.end() ? *missing : ""));
        CHECK(of_one_key(lines) == of_one_key(written_.matches));
    }

private:
    nats::detail::transcript written_;
    decltype(writing_engine({})) detector_ = writing_engine({&written_});
};

inline nats::worker_options brisk(std::string name, std::chrono::milliseconds save_every = 100ms) {
    return {.name = std::move(name), .lease = 1s, .save_every = save_every, .notify = [](const std::string&) {}};
}

// A worker on a thread of this process.
class Worker {
public:
    Worker(const nats::cluster& shared, const nats::worker_options& options)
        : thread_([shared, options](const std::stop_token& stop) {
              CHECK_NOTHROW(nats::run_worker(shared, stop, options));
          }) {}

private:
    std::jthread thread_;
};

inline std::ptrdiff_t partitions_of(const std::string& owner, const nats::cluster& shared) {
    return std::ranges::count(shared.status(), owner, &nats::partition_status::owner);
}

inline bool mentions(std::string_view text, std::string_view part) { return text.find(part) != text.npos; }

// The text of the cluster_error of this kind that it throws.
std::string refusal(nats::failure kind, const auto& action) {
    try {
        action();
    } catch (const nats::cluster_error& problem) {
        CHECK_MESSAGE(problem.kind() == kind, std::string{problem.what()});
        return problem.what();
    }
    return "nothing was thrown";
}

// The tests that leave their server alone share this one, each under a name of its own.
inline nats::cluster_options on_shared_server(std::string name, std::size_t partitions = 3) {
    static const local::Servers server{1, "max_payload: 16384"};
    return {.servers = server.urls(), .name = std::move(name), .partitions = partitions};
}

}  // namespace desk
