// stat_arb as a competent developer writes it in an afternoon, on standard containers.
#pragma once

#include <cmath>
#include <deque>
#include <map>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "../examples/pairs.hpp"

namespace pairs::plain {

struct Leg {
    std::deque<std::pair<timestamp, std::int64_t>> prices;
    std::int64_t sum = 0;
    std::int64_t latest = 0;

    void add(const Tick& update) {
        prices.emplace_back(update.time, update.cents);
        sum += latest = update.cents;
    }

    void trim(timestamp now, std::chrono::seconds window) {
        for (; !prices.empty() && prices.front().first <= now - window; prices.pop_front())
            sum -= prices.front().second;
    }

    void trim(timestamp, int window) {
        for (; std::ssize(prices) > window; prices.pop_front()) sum -= prices.front().second;
    }

    double level() const {
        return static_cast<double>(latest) / (static_cast<double>(sum) / static_cast<double>(prices.size()));
    }
};

struct Strategy {
    Pair pair;
    Book book{};
    Leg first{};
    Leg second{};
    std::optional<std::multimap<timestamp, Strategy*>::iterator> time_out{};
};

// `WindowOf` gives a pair's window: a span of time, or a number of ticks.
template <class WindowOf>
class Desk {
public:
    void create(const std::string& name, const Pair& pair) {
        Strategy& created = by_name_.emplace(name, Strategy{pair}).first->second;
        in_order_.push_back(&created);
        by_symbol_[pair.first].push_back(&created);
        by_symbol_[pair.second].push_back(&created);
    }

    void on(const Tick& update) {
        while (!time_outs_.empty() && time_outs_.begin()->first <= update.time) leave(*time_outs_.begin()->second);
        const auto found = by_symbol_.find(update.symbol);
        if (found == by_symbol_.end()) return;
        for (Strategy* each : found->second) on(update, *each);
    }

    std::pair<int, double> totals() const {
        std::pair<int, double> sums;
        for (const Strategy* each : in_order_) sums = {sums.first + each->book.trades, sums.second + each->book.profit};
        return sums;
    }

private:
    void on(const Tick& update, Strategy& s) {
        (update.symbol == s.pair.first ? s.first : s.second).add(update);
        s.first.trim(update.time, WindowOf{}(s.pair));
        s.second.trim(update.time, WindowOf{}(s.pair));
        if (s.first.prices.empty() || s.second.prices.empty()) return;
        const double gap = s.first.level() - s.second.level();
        if (s.time_out) {
            if (std::abs(gap) < s.pair.exit) leave(s);
        } else if (std::abs(gap) > s.pair.entry) {
            s.book.enter(gap, s.first.latest, s.second.latest);
            s.time_out = time_outs_.emplace(update.time + s.pair.patience, &s);
        }
    }

    void leave(Strategy& s) {
        s.book.leave(s.first.latest, s.second.latest);
        time_outs_.erase(*s.time_out);
        s.time_out.reset();
    }

    std::unordered_map<std::string, Strategy> by_name_;
    std::vector<Strategy*> in_order_;
    std::unordered_map<std::string, std::vector<Strategy*>> by_symbol_;
    std::multimap<timestamp, Strategy*> time_outs_;
};

}  // namespace pairs::plain
