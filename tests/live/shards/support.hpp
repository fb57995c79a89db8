// Seeded streams, and a comparison of all that one engine and a sharded one say about them.
#pragma once

#include <doctest/doctest.h>
#include <boost/describe.hpp>

#include <algorithm>
#include <random>
#include <string>
#include <variant>
#include <vector>
#include <vigil/live/shards.hpp>
#include <vigil/vigil.hpp>

namespace sharding {

using namespace vigil;
using namespace std::chrono_literals;

struct Order {
    timestamp time;
    int id = 0;
    int trader = 0;
    int qty = 0;
};
struct Ack {
    timestamp time;
    int id = 0;
};
struct Halt {
    timestamp time;
};
struct Alert {
    timestamp time;
    int trader = 0;
    int serial = 0;
};
BOOST_DESCRIBE_STRUCT(Order, (), (time, id, trader, qty))
BOOST_DESCRIBE_STRUCT(Ack, (), (time, id))
BOOST_DESCRIBE_STRUCT(Halt, (), (time))
BOOST_DESCRIBE_STRUCT(Alert, (), (time, trader, serial))

inline constexpr auto order = event<Order, "order">;
inline constexpr auto again = event<Order, "again">;
inline constexpr auto ack = event<Ack, "ack">;
inline constexpr auto halt = event<Halt, "halt">;
inline constexpr auto alert = event<Alert, "alert">;
inline constexpr auto id = field<&Order::id, &Ack::id>;
inline constexpr auto trader = field<&Order::trader, &Alert::trader>;
inline constexpr auto qty = field<&Order::qty>;

using message = std::variant<Order, Ack, Halt>;

inline timestamp at(int milliseconds) { return timestamp{1h + std::chrono::milliseconds{milliseconds}}; }

// Many events share a time, so the deadlines of different keys often tie.
inline std::vector<message> stream(unsigned seed, int length = 200) {
    std::mt19937 random{seed};
    const auto below = [&](unsigned limit) { return static_cast<int>(random() % limit); };
    std::vector<message> all;
    for (int now = 0; std::ssize(all) < length; now += below(4) == 0 ? below(12) : 0) {
        const int kind = below(30);
        if (kind == 0) {
            all.emplace_back(Halt{at(now)});
        } else if (kind < 10) {
            all.emplace_back(Ack{at(now), below(16)});
        } else {
            all.emplace_back(Order{at(now), below(16), below(7), below(100)});
        }
    }
    return all;
}

// It has no lock, so ThreadSanitizer reports two callbacks that run at once.
struct diary {
    std::vector<std::string> lines;
    std::vector<std::string> errors;

    void note(const auto& m, const auto& detail) {
        lines.push_back(fmt::format("{} {} {} {} {}", m.rule_name(), m.instance(), detail::key_text(m.key()),
                                    m.time().time_since_epoch().count(), detail));
    }

    auto noting(const char* what) {
        return [this, what](const auto& m) { note(m, what); };
    }

    std::size_t count(std::string_view word) const {
        return static_cast<std::size_t>(
            std::ranges::count_if(lines, [&](const std::string& line) { return line.find(word) != line.npos; }));
    }
};

// Each type of rule costs seconds to compile, so this one serves several tests.
inline auto unacked(diary& seen) {
    static constexpr auto last_of_trader = view(order).by(trader).latest();
    return rule("unacked", sequence(order, not_within(10ms, ack)).unless(halt))
        .per(id)
        .broadcast<Halt>()
        .keep(last_of_trader[qty])
        .otherwise(seen.noting("failed"))
        .emit([&](const auto& m) {
            seen.note(m, m[last_of_trader[qty]]);
            return Alert{m.time(), m[order].trader, m[order].qty};
        });
}

// Pushes in every way, and notes what the engine says of itself on the way. `between` is called now and then.
void drive(auto& detector, diary& seen, unsigned seed, const auto& between) {
    detector.on_error([&](const error& problem) { seen.errors.emplace_back(problem.what()); });
    const std::vector<message> all = stream(seed);
    std::mt19937 random{seed};
    for (std::span<const message> left{all}; !left.empty();) {
        const auto some = left.first(std::min<std::size_t>(left.size(), 1 + random() % 60));
        left = left.subspan(some.size());
        if (random() % 2 == 0) {
            detector.push(some);
        } else {
            for (const message& each : some) detector.push(each);
        }
        between(detector, random);
        if (random() % 2 == 0) continue;
        const timestamp due = detector.next_deadline().value_or(timestamp{});
        seen.lines.push_back(fmt::format("due {} of {}", due.time_since_epoch().count(), detector.pending_attempts()));
    }
    detector.advance_to(*detector.now() + 15ms);
    detector.end_instances();
}

inline constexpr auto nothing_between = [](auto&, std::mt19937&) {};

inline void require_same(const diary& found, const diary& expected) {
    const auto [wanted, got] = std::ranges::mismatch(expected.lines, found.lines);
    REQUIRE((got != found.lines.end() ? *got : "no more") == (wanted != expected.lines.end() ? *wanted : "no more"));
    REQUIRE(found.errors == expected.errors);
}

// `with_parts(seen, use)` calls use(parts...). Returns what one engine said over all the seeds.
diary compare_with_one_engine(const auto& with_parts, const auto& between, live::ordering order_wanted) {
    diary all;
    for (unsigned seed = 1; seed <= 2; ++seed) {
        diary expected;
        with_parts(expected, [&](const auto&... parts) {
            engine detector{live::detail::hinted{parts}.part...};
            drive(detector, expected, seed, between);
        });
        if (order_wanted == live::ordering::as_found) std::ranges::sort(expected.lines);
        for (std::size_t shards = 1; shards <= 4; ++shards) {
            CAPTURE(seed);
            CAPTURE(shards);
            diary found;
            with_parts(found, [&](const auto&... parts) {
                const std::size_t batch = seed == 1 ? 7 : 1000;
                live::sharded_engine detector{{.shards = shards, .order = order_wanted, .batch = batch}, parts...};
                drive(detector, found, seed, between);
            });
            if (order_wanted == live::ordering::as_found) std::ranges::sort(found.lines);
            require_same(found, expected);
        }
        all.lines.insert(all.lines.end(), expected.lines.begin(), expected.lines.end());
        all.errors.insert(all.errors.end(), expected.errors.begin(), expected.errors.end());
    }
    return all;
}

// "name@stage" for a part that is spread, and "name@stage!" for one that is whole.
std::string layout_of(const auto& with_parts) {
    std::string text;
    diary unused;
    with_parts(unused, [&](const auto&... parts) {
        const live::sharded_engine detector{{.shards = 3}, parts...};
        for (const live::placement& each : detector.placements())
            text += fmt::format("{}@{}{} ", each.part, each.stage, each.shard ? "!" : "");
    });
    return text;
}

}  // namespace sharding
