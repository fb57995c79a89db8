// The yardstick's rows as the structs that a trading system would have.
#pragma once

#include <chrono>
#include <cstdint>
#include <stream.hpp>
#include <string_view>
#include <variant>
#include <vigil/vigil.hpp>

namespace market {

using vigil::event;
using vigil::field;
using vigil::timestamp;

struct Tick {
    timestamp time;
    std::uint32_t seq, symbol;
    std::int32_t price, qty;

    std::int64_t notional() const { return std::int64_t{price} * qty; }
};

struct News {
    timestamp time;
    std::uint32_t seq, symbol;
};

struct Alert {
    timestamp time;
    std::uint32_t seq, symbol;
    std::int32_t threshold;
};

struct Order {
    timestamp time;
    std::int64_t id;
    std::uint32_t seq, trader;
    std::int32_t qty;
    char side;
};

struct Ack {
    timestamp time;
    std::int64_t id;
};

struct Cancel {
    timestamp time;
    std::int64_t id;
    std::uint32_t seq, trader;
};

struct Fill {
    timestamp time;
    std::int64_t id;
    std::uint32_t seq, trader;
    std::int32_t qty;
    char side;
};

inline constexpr auto symbol = field<&Tick::symbol, &News::symbol, &Alert::symbol>;
inline constexpr auto price = field<&Tick::price>;
inline constexpr auto notional = field<&Tick::notional>;
inline constexpr auto threshold = field<&Alert::threshold>;
inline constexpr auto qty = field<&Tick::qty, &Order::qty, &Fill::qty>;
inline constexpr auto id = field<&Order::id, &Ack::id, &Cancel::id, &Fill::id>;
inline constexpr auto trader = field<&Order::trader, &Cancel::trader, &Fill::trader>;
inline constexpr auto side = field<&Order::side, &Fill::side>;

inline timestamp time_of(yardstick::Millis time) { return timestamp{std::chrono::milliseconds{time}}; }

inline yardstick::Millis millis(timestamp time) {
    return std::chrono::duration_cast<std::chrono::milliseconds>(time.time_since_epoch()).count();
}

template <char Letter>
using event_for = std::variant_alternative_t<std::string_view{"TNLOACF"}.find(Letter),
                                             std::variant<Tick, News, Alert, Order, Ack, Cancel, Fill>>;

// The feed handler. `Letters` are the types of row that the stream holds.
template <char... Letters>
void feed(const yardstick::Row& row, auto& detector) {
    const timestamp time = time_of(row.time);
    const auto push_if = [&]<char Letter>() {
        if (row.type != Letter) return false;
        if constexpr (Letter == 'T') detector.push(Tick{time, row.seq, row.symbol, row.price, row.qty});
        if constexpr (Letter == 'N') detector.push(News{time, row.seq, row.symbol});
        if constexpr (Letter == 'L') detector.push(Alert{time, row.seq, row.symbol, row.price});
        if constexpr (Letter == 'O') detector.push(Order{time, row.id, row.seq, row.trader, row.qty, row.side});
        if constexpr (Letter == 'A') detector.push(Ack{time, row.id});
        if constexpr (Letter == 'C') detector.push(Cancel{time, row.id, row.seq, row.trader});
        if constexpr (Letter == 'F') detector.push(Fill{time, row.id, row.seq, row.trader, row.qty, row.side});
        return true;
    };
    static_cast<void>((push_if.template operator()<Letters>() || ...));
}

}  // namespace market
