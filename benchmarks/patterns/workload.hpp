// A workload is a rule, a plain hand-written rival, and a feed that both take one event at a time.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <queue>
#include <string>
#include <vigil/vigil.hpp>

#include "flow.hpp"
#include "race.hpp"
#include "recordings.hpp"

namespace patterns {

using namespace vigil;
using namespace std::chrono_literals;

inline constexpr auto order = event<Order, "order">;
inline constexpr auto cancel = event<Cancel, "cancel">;
inline constexpr auto fill = event<Fill, "fill">;
inline constexpr auto trade = event<Trade, "trade">;

inline constexpr auto id = field<&OrderMessage::id>;
inline constexpr auto trader = field<&OrderMessage::trader>;
inline constexpr auto side = field<&OrderMessage::side>;
inline constexpr auto symbol = field<&OrderMessage::symbol, &Trade::symbol>;
inline constexpr auto price = field<&OrderMessage::price, &Trade::price>;
inline constexpr auto qty = field<&OrderMessage::qty, &Trade::qty>;

inline constexpr auto added = event<Added, "added">;
inline constexpr auto executed = event<Executed, "executed">;

inline constexpr auto book_side = field<&BookMessage::side>;
inline constexpr auto level = field<&BookMessage::price>;
inline constexpr auto shares = field<&BookMessage::size>;

// `make_rule` is given the digest to which its matches are to be added. Each pass ends with an hour of silence.
template <class Plain, class... Events>
race race_on(feed<Events...> given, auto make_rule) {
    if (given.empty()) return {};
    const auto events = std::make_shared<const feed<Events...>>(std::move(given));
    const timestamp end = std::visit([](const auto& last) { return last.time + 1h; }, events->back());
    const auto by_hand = [events, end] {
        digest found;
        Plain detector;
        const auto advance = [&]([[maybe_unused]] timestamp now) {
            if constexpr (requires { &Plain::advance; }) detector.advance(now, found);
        };
        const auto take = [&](const auto& next) {
            advance(next.time);
            detector.on(next, found);
        };
        for (const auto& each : *events) std::visit(take, each);
        advance(end);
        return found;
    };
    const auto by_vigil = [events, end, make_rule] {
        digest found;
        engine detector{make_rule(found)};
        for (const auto& each : *events) detector.push(each);
        detector.advance_to(end);
        return found;
    };
    return {events->size(), by_hand, by_vigil};
}

// The rest is for the rivals.

inline std::string text_of(const Symbol& name) { return name.data(); }

struct pair_hash {
    template <class First, class Second>
    std::size_t operator()(const std::pair<First, Second>& key) const {
        return std::hash<First>{}(key.first) * 31 + std::hash<Second>{}(key.second);
    }
};

template <class Key>
struct Timer {
    timestamp due;
    Key key;

    bool operator<(const Timer& other) const { return due > other.due; }
};

template <class Key>
using Timers = std::priority_queue<Timer<Key>>;

}  // namespace patterns
