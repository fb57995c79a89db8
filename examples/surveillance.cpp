// Six market-abuse and risk checks over one order flow.
#include <string>
#include <vigil/vigil.hpp>

#include "surveillance_flow.hpp"

using namespace vigil;
using namespace flow;

constexpr auto order = event<Order, "order">;
constexpr auto cancel = event<Cancel, "cancel">;
constexpr auto fill = event<Fill, "fill">;

constexpr auto id = field<&Order::id, &Cancel::id, &Fill::id>;
constexpr auto trader = field<&Order::trader, &Cancel::trader, &Fill::trader>;
constexpr auto symbol = field<&Order::symbol, &Cancel::symbol, &Fill::symbol, &Quote::symbol>;
constexpr auto side = field<&Order::side, &Cancel::side, &Fill::side>;
constexpr auto price = field<&Order::price, &Fill::price>;
constexpr auto qty = field<&Order::qty, &Fill::qty>;

// A large order is pulled before any fill; then the same trader trades the other way.
constexpr auto hit = event<Fill, "hit">;
constexpr auto spoofing =
    sequence(order.where(order[qty] >= 5000),
             cancel.where(cancel[id] == order[id]).within(500ms).unless(hit.where(hit[id] == order[id])),
             fill.where(fill[side] != order[side]).within(1s));

// Orders stacked at several prices on one side, a trade on the other, and the stack is pulled.
constexpr auto layer = event<Order, "layer">;
constexpr auto layering =
    sequence(order, repeat(layer.where(layer[side] == order[side] && layer[price] != previous[price])).at_least(3),
             fill.where(fill[side] != order[side]), repeat(cancel.where(cancel[side] == order[side])).times(4))
        .within(3s);

// One trader on both sides of the same trade, in either order.
constexpr auto bought = event<Fill, "bought">;
constexpr auto sold = event<Fill, "sold">;
constexpr auto wash_trade = all_of(bought.where(bought[side] == Side::buy), sold.where(sold[side] == Side::sell))
                                .where(bought[price] == sold[price] && bought[qty] == sold[qty])
                                .within(50ms);

// A burst of cancels, reported whole once it has ended.
constexpr auto stuffing = sequence(repeat(cancel.within(10ms)).at_least(50), after(10ms));

constexpr auto orders = view(order).last(1min).count();
constexpr auto fills = view(fill).last(1min).count();
constexpr auto ask = view(event<Quote, "quote">).by(symbol).latest()[field<&Quote::ask>];

// A callback that prints the time and the rule before whatever `details` says.
auto alert(auto details) {
    return [details](const auto& m) {
        fmt::print("{}  {:<14}  {}\n", market::clock(m.time()), m.rule_name(), details(m));
    };
}

int main() {
    engine detector{
        rule("spoofing", spoofing).per(trader, symbol).then(alert([](const auto& m) {
            return fmt::format("{} pulled {} shares, then traded {} the other way", m[order].trader, m[order].qty,
                               m[fill].qty);
        })),
        rule("layering", layering).per(trader, symbol).skip_past_match().then(alert([](const auto& m) {
            return fmt::format("{} stacked {} orders around a trade of {}", m[order].trader, m[layer].size() + 1,
                               m[fill].qty);
        })),
        rule("wash trade", wash_trade).per(trader, symbol).then(alert([](const auto& m) {
            return fmt::format("{} bought and sold {} at {:.2f}", m[sold].trader, m[sold].qty, m[sold].price);
        })),
        rule("quote stuffing", stuffing).per(trader).skip_past_match().then(alert([](const auto& m) {
            return fmt::format("{} cancelled {} orders in one burst", m.key(), m[cancel].size());
        })),
        rule("order to trade", holds(orders > 50 * (fills + 1), 30s)).per(trader).then(alert([](const auto& m) {
            return fmt::format("{} has {} orders to {} fills in the last minute", m.key(), m[orders], m[fills]);
        })),
        rule("fat finger", order.where(order[price] > 1.02 * ask)).per(trader).then(alert([](const auto& m) {
            return fmt::format("{} priced an order at {:.2f} with the ask at {:.2f}", m.key(), m[order].price, m[ask]);
        })),
    };
    detector.push(a_morning());
    detector.advance_to(market::open + 1h);
}
