// Rules that between them hold every kind of state, and a day for them. stored/ has their snapshots, so neither
// changes.
#pragma once

#include <vigil/durable.hpp>
#include <vigil/record/checksum.hpp>

#include <boost/describe/class.hpp>
#include <boost/describe/enum.hpp>

#include <cstdint>
#include <random>
#include <string>

#include "durable/snapshot_layout.hpp"

namespace floor_watch {

using namespace vigil;
using namespace std::chrono_literals;

enum class Side { buy, sell };
BOOST_DESCRIBE_ENUM(Side, buy, sell)

struct Order {
    timestamp time;
    int id = 0;
    std::string trader;
    Side side = Side::buy;
    int qty = 0;
};
struct Fill {
    timestamp time;
    int id = 0;
    char trader[8] = {};
    Side side = Side::buy;
    double price = 0;
};
BOOST_DESCRIBE_STRUCT(Order, (), (time, id, trader, side, qty))
BOOST_DESCRIBE_STRUCT(Fill, (), (time, id, trader, side, price))

inline constexpr auto order = event<Order, "order">;
inline constexpr auto again = event<Order, "again">;
inline constexpr auto fill = event<Fill, "fill">;
inline constexpr auto late = event<Fill, "late">;
inline constexpr auto id = field<&Order::id, &Fill::id>;
inline constexpr auto trader = field<&Order::trader, &Fill::trader>;
inline constexpr auto side = field<&Order::side, &Fill::side>;
inline constexpr auto qty = field<&Order::qty>;
inline constexpr auto price = field<&Fill::price>;

// The largest step up from a price to a later one: an aggregate of a user's, with no word about saving.
struct rally {
    double low = 1e9, high = 0, rise = 0;

    void add(double next) { merge({next, next, 0}); }
    void merge(const rally& later) {
        *this = {std::min(low, later.low), std::max(high, later.high), std::max({rise, later.rise, later.high - low})};
    }
    double value() const { return rise; }
};

struct note {
    std::string* log;

    void operator()(const auto& m, const auto&... figures) const {
        *log += fmt::format("{}@{}", m.rule_name(), m.time().time_since_epoch() / 1s);
        ((*log += fmt::format(" {}", figures)), ...);
        *log += ';';
    }
};

struct values {
    std::chrono::seconds patience = 5s;
    int large = 50;
    int burst = 3;
    int fills = 2;
    std::chrono::seconds fast = 6s;
    std::chrono::seconds slow = 20s;
    int newest = 4;
};

inline auto unfilled(note log, const values& given = {}, const char* name = "unfilled") {
    return rule(name, sequence(order, not_within(given.patience,
                                                 fill.where(fill[id] == order[id] && order[qty] < given.large))))
        .per(trader)
        .then(log);
}

inline auto burst(note log, const values& given = {}) {
    return rule("burst", count_in_window(given.burst, given.slow, order)).per(trader, side).cooldown(2s).then(log);
}

inline auto sweep(note log, const values& given = {}) {
    return rule("sweep", consecutive(order, repeat(fill).at_least(given.fills), again)).per(trader).then(log);
}

inline auto nested(note log) {
    const auto lull = not_within(2s, sequence(event<Order, "other">, late).within(2s));
    return rule("nested",
                sequence(order, every(any_of(count_in_window(2, 9s, fill), collect(7s, again))), lull).within(12s))
        .per(trader)
        .end_after(25s)
        .report([log](const auto& r) { log(r, r.count(), r.first()[order].id); })
        .report_every(8s);
}

inline auto flow(note log, const values& given = {}) {
    const auto fast = view(order).last(given.fast);
    const auto slow = view(order).last(given.slow);
    const auto prices = view(fill).by(side).last(given.newest);
    return rule("flow", again.where(fast.sum(qty) >= 0 && slow.distinct_count(id) >= 0))
        .per(trader)
        .keep(prices.aggregate<rally>(price), prices.quantile(price, 0.5))
        .then([=](const auto& m) {
            log(m, m[fast.sum(qty)], m[slow.count()], m[slow.max(qty)], m[prices.aggregate<rally>(price)],
                m[value_or(prices.quantile(price, 0.5), 0.0)]);
        });
}

inline auto busy(note log) {
    const auto batch = view(fill).batch(10s);
    return rule("busy", holds(batch.count() > 1, 1s)).global().then([=](const auto& m) {
        log(m, m[batch.mean(price)]);
    });
}

inline auto whole_floor(note log) {
    return engine{unfilled(log), burst(log), sweep(log), nested(log), flow(log), busy(log)};
}

inline constexpr int morning = 60;

// The events of these seconds. minstd_rand gives the same numbers everywhere.
void play(auto& detector, int from, int until) {
    std::minstd_rand random{7};
    for (int second = 0; second < until; ++second) {
        const auto pick = [&](unsigned among) { return static_cast<int>(random() / 16 % among); };
        const Order placed{timestamp{1s * second}, pick(4), pick(3) == 0 ? "ann" : "bob", Side{pick(2)}, pick(100)};
        Fill filled{placed.time, placed.id, {}, placed.side, 99.5 + pick(8) * 0.1};
        placed.trader.copy(filled.trader, sizeof filled.trader);
        const bool is_fill = pick(2) == 0;
        if (second >= from) is_fill ? detector.push(filled) : detector.push(placed);
    }
}

// With a size and a checksum that fit, or hardly any change to a file would get past them.
inline std::string resealed(std::string bytes) {
    using namespace durable::detail;
    if (bytes.size() < envelope_head + envelope_tail) return bytes;
    const std::size_t checked = bytes.size() - envelope_tail;
    core::store_little(&bytes[size_offset], std::uint64_t{bytes.size()});
    core::store_little(&bytes[checked], record::detail::checksum({bytes.data(), checked}));
    return bytes;
}

// Whether the bytes are either restored, or refused with the engine left as it was.
inline bool survives(const std::string& bytes) {
    std::string log;
    auto detector = whole_floor({&log});
    play(detector, 0, 4);
    const std::size_t pending = detector.pending_attempts();
    try {
        durable::restore(detector, durable::snapshot::from_bytes(resealed(bytes)), {.notify = {}});
        return !durable::save(detector).bytes().empty();
    } catch (const durable::snapshot_error&) {
        return detector.pending_attempts() == pending && detector.now() == timestamp{3s};
    }
}

}  // namespace floor_watch
