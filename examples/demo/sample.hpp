// A made-up half hour of order flow in LOBSTER's format, for when there is no real file to hand.
#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <iterator>
#include <random>
#include <string>
#include <utility>
#include <vector>

namespace lobster {

using namespace std::chrono_literals;

// Each order's whole life is drawn when it arrives, and the rows are then put in time order.
class SampleMarket {
public:
    explicit SampleMarket(std::uint64_t seed) : random_{seed} {}

    std::string write(std::size_t row_count) {
        while (rows_.size() < row_count) {
            now_ += chance(60) ? between(1us, 1ms) : between(1ms, 200ms);  // orders come in clusters
            if (chance(4)) mid_price_ += chance(50) ? cent : -cent;
            if (between(1, 1500) == 1) {
                pull_a_ladder();
            } else {
                place_an_order();
            }
        }
        std::ranges::sort(rows_, {}, [](const Row& row) { return std::pair{row.time, row.order.id}; });

        std::string text;
        for (const auto& [time, kind, order] : rows_) {
            if (time > now_) break;  // the recording stops with orders still in the book
            fmt::format_to(std::back_inserter(text), "{}.{:09},{},{},{},{},{}\n", time / 1s, (time % 1s).count(),
                           static_cast<int>(kind), order.id, order.shares, order.price, order.side);
        }
        return text;
    }

private:
    using Time = std::chrono::nanoseconds;
    static constexpr std::int64_t cent = 100;

    enum class Kind { add = 1, part_cancel, remove, execution, hidden_execution };

    struct Order {
        std::int64_t id, shares, price, side;
    };

    struct Row {
        Time time;
        Kind kind;
        Order order;
    };

    void place_an_order() {
        const std::int64_t side = chance(50) ? 1 : -1;
        const std::int64_t fate = between(1, 100);
        if (fate <= 28) {
            remove_within(add(side, between(1, 10)), 20us, 100ms);  // fleeting
        } else if (fate <= 84) {
            cancel_later(add(side, between(2, 40)));
        } else if (fate <= 87) {
            remove_within(add(side, between(40, 200)), 1min, 30min);  // resting
        } else if (fate <= 95) {
            execute_later(add(side, 1));
        } else {
            record(now_, Kind::hidden_execution, {0, draw_shares(), mid_price_, side});
        }
    }

    void remove_within(const Order& order, Time soonest, Time latest) {
        record(now_ + between(soonest, latest), Kind::remove, order);
    }

    void cancel_later(Order order) {
        const Time life = chance(70) ? between(100ms, 3s) : between(3s, 50s);
        if (order.shares >= 200 && chance(10)) record(now_ + life / 2, Kind::part_cancel, take(order, 100));
        record(now_ + life, Kind::remove, order);
    }

    void execute_later(Order order) {
        if (chance(2)) order.shares = rows_.back().order.shares = 100 * between(5, 30);
        const Time life = between(1ms, 5s);
        if (order.shares > 1 && chance(30)) record(now_ + life / 2, Kind::execution, take(order, order.shares / 2));
        record(now_ + life, Kind::execution, order);
    }

    // A market maker quotes many levels on one side, and later withdraws them all at once.
    void pull_a_ladder() {
        const std::int64_t side = chance(50) ? 1 : -1;
        Time pulled = now_ + between(1s, 10s);
        for (std::int64_t level = between(26, 45); level > 0; --level) {
            now_ += between(5us, 50us);
            pulled += between(10us, 2ms);
            record(pulled, Kind::remove, add(side, level));
        }
    }

    Order add(std::int64_t side, std::int64_t cents_from_mid) {
        last_id_ += between(1, 400);  // Nasdaq numbers the orders of all stocks together
        const Order order{last_id_, draw_shares(), mid_price_ - side * cents_from_mid * cent, side};
        record(now_, Kind::add, order);
        return order;
    }

    static Order take(Order& order, std::int64_t shares) {
        order.shares -= shares;
        return {order.id, shares, order.price, order.side};
    }

    void record(Time time, Kind kind, const Order& order) { rows_.push_back({time, kind, order}); }

    std::int64_t draw_shares() { return chance(30) ? between(1, 99) : chance(75) ? 100 : 100 * between(2, 4); }

    // The standard's distributions differ between libraries, and a seed must give the same sample everywhere.
    std::int64_t between(std::int64_t least, std::int64_t greatest) {
        return least + static_cast<std::int64_t>(random_() % static_cast<std::uint64_t>(greatest - least + 1));
    }
    Time between(Time least, Time greatest) { return Time{between(least.count(), greatest.count())}; }
    bool chance(std::int64_t percent) { return between(1, 100) <= percent; }

    std::mt19937_64 random_;
    std::vector<Row> rows_;
    Time now_ = 9h + 30min;
    std::int64_t mid_price_ = 58'500 * cent;
    std::int64_t last_id_ = 16'000'000;
};

inline std::string sample(std::uint64_t seed = 1, std::size_t about_rows = 100'000) {
    return SampleMarket{seed}.write(about_rows);
}

}  // namespace lobster
