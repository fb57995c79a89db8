// The yardstick's eight workloads as Vigil rules. Each adds its matches to a yardstick::Result.
#pragma once

#include <chrono>
#include <stream.hpp>
#include <vigil/vigil.hpp>

#include "market.hpp"

namespace workloads {

using namespace vigil;
using namespace market;
using namespace std::chrono_literals;
using yardstick::Result;

inline constexpr auto tick = event<Tick, "tick">;
inline constexpr auto order = event<Order, "order">;
inline constexpr auto cancel = event<Cancel, "cancel">;

static inline auto news_jump(Result& out) {
    static constexpr auto news = event<News, "news">;
    static constexpr auto base = event<Tick, "base">;
    static constexpr auto jump = event<Tick, "jump">;
    return rule("news_jump", sequence(news, base, jump.where(jump[price] * 100 >= base[price] * 101)).within(60s))
        .per(symbol)
        .then([&](const auto& m) { out.add(m[news].seq, m[jump].seq, millis(m.time())); });
}

static inline auto unacked(Result& out) {
    constexpr auto ack = event<Ack, "ack">;
    return rule("unacked", sequence(order, not_within(500ms, ack))).per(id).then([&](const auto& m) {
        out.add(m[order].seq, m[order].seq, millis(m.time()));
    });
}

static inline auto cancel_burst(Result& out) {
    return rule("cancel_burst", count_in_window(10, 1s, cancel)).per(trader).then([&](const auto& m) {
        out.add(m[cancel].front().seq, m[cancel].back().seq, millis(m.time()));
    });
}

static inline auto quiet_symbol(Result& out) {
    constexpr auto next_tick = event<Tick, "next_tick">;
    return rule("quiet_symbol", sequence(tick, not_within(500ms, next_tick))).per(symbol).then([&](const auto& m) {
        out.add(m[tick].seq, m[tick].seq, millis(m.time()));
    });
}

static inline auto v_shape(Result& out) {
    static constexpr auto top = event<Tick, "top">;
    static constexpr auto fall = event<Tick, "fall">;
    static constexpr auto rise = event<Tick, "rise">;
    return rule("v_shape", consecutive(top, repeat(fall.where(fall[price] < previous[price])).at_least(3),
                                       repeat(rise.where(rise[price] > previous[price])).times(3)))
        .per(symbol)
        .skip_past_match()
        .then([&](const auto& m) { out.add(m[top].seq, m[rise].back().seq, millis(m.time())); });
}

static inline auto vwap_break(Result& out) {
    constexpr auto recent = view(tick).last(10s);
    return rule("vwap_break", tick.where(tick[price] * recent.sum(qty) * 1000 > recent.sum(notional) * 1003))
        .per(symbol)
        .then([&](const auto& m) { out.add(m[tick].seq, m[tick].seq, millis(m.time())); });
}

static inline auto spoof(Result& out) {
    static constexpr auto big = event<Order, "big">;
    static constexpr auto pulled = event<Cancel, "pulled">;
    static constexpr auto hit = event<Fill, "hit">;
    static constexpr auto trade = event<Fill, "trade">;
    return rule("spoof",
                sequence(big.where(big[qty] >= 900),
                         pulled.where(pulled[id] == big[id]).within(500ms).unless(hit.where(hit[id] == big[id])),
                         trade.where(trade[side] != big[side]).within(1s)))
        .per(trader)
        .then([&](const auto& m) { out.add(m[big].seq, m[trade].seq, millis(m.time())); });
}

static inline auto price_alert(Result& out) {
    static constexpr auto alert = event<Alert, "alert">;
    return rule("price_alert", sequence(alert, tick.where(tick[price] >= alert[threshold])))
        .per(symbol)
        .then([&](const auto& m) { out.add(m[alert].seq, m[tick].seq, millis(m.time())); });
}

}  // namespace workloads
