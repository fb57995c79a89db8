// Each parent order is an agent: it is checked, approved if it is large, and worked in child orders until its deadline.
#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vigil/agents.hpp>

#include "market.hpp"

using namespace vigil;
using namespace std::chrono_literals;

// An order starts an agent, which keeps it as its data.
struct Order {
    timestamp time;
    int id;
    std::string symbol;
    int qty;
    int filled = 0;
    int children = 0;
};

struct Approval {
    timestamp time;
    int order;
    bool granted;
};

struct Fill {
    timestamp time;
    int order;
    int child;
    int qty;
};

// The requests, and what their services reply.
struct CheckRisk {
    int qty;
};
struct GetPrice {
    std::string symbol;
};
struct SendChild {
    int order;
    int child;
    int qty;
};
struct CancelChild {
    int order;
    int child;
};
struct Verdict {
    bool passed;
};
struct Cancelled {
    int filled;
};

// The states.
struct Checking {};
struct Approving {};
struct Sending {};
struct Working {
    int child;
    int qty;
};
struct Cancelling {
    int child;
    bool for_good;
};

constexpr auto id = field<&Order::id, &Approval::order, &Fill::order>;
constexpr auto child = field<&Fill::child, &Working::child>;
constexpr auto qty = field<&Fill::qty, &Working::qty>;

constexpr auto partial = event<Fill, "partial">;
constexpr auto rest = event<Fill, "rest">;
constexpr auto child_filled =
    sequence(repeat(partial.where(partial[child] == own<Working>[child])).at_least(0),
             rest.where(rest[child] == own<Working>[child] && sum(partial[qty]) + rest[qty] >= own<Working>[qty]));

struct Router {
    using next = states<Checking, Approving, Sending, Working, Cancelling>;

    double approval_limit = 100'000;
    int child_size = 400;

    static auto enter(Order& order, Checking) {
        return call(CheckRisk{order.qty}, GetPrice{order.symbol}).within(50ms);
    }

    next resume(Order& order, Checking, std::optional<Verdict> risk, std::optional<double> price) const {
        if (!risk || !price) return fail(risk ? "no price" : "no word from risk");
        if (!risk->passed) return fail("over the risk limit");
        if (*price * order.qty > approval_limit) return go_to(Approving{});
        return go_to(Sending{});
    }

    static auto enter(Order&, Approving) { return wait_at<Approval>(); }

    static next resume(Order&, Approving, const Approval& approval) {
        if (!approval.granted) return fail("not approved");
        return go_to(Sending{});
    }

    auto enter(Order& order, Sending) const { return call(SendChild{order.id, ++order.children, next_size(order)}); }

    next resume(Order& order, Sending, std::optional<std::monostate> sent) const {
        if (!sent) return fail("the venue is down");
        return go_to(Working{order.children, next_size(order)});
    }

    static auto enter(Order&, Working) { return wait_for<&child_filled>().within(2s); }
    static next resume(Order& order, Working working, const auto& /*fills*/) { return book(order, working.qty); }
    static next otherwise(Order&, Working working) { return go_to(Cancelling{working.child, false}); }
    static next on_deadline(Order&, Working working) { return go_to(Cancelling{working.child, true}); }

    static auto enter(Order& order, Cancelling state) { return call(CancelChild{order.id, state.child}).within(1s); }

    static next resume(Order& order, Cancelling state, std::optional<Cancelled> cancelled) {
        if (!cancelled) return fail("a child may still be live");
        if (!state.for_good) return book(order, cancelled->filled);
        order.filled += cancelled->filled;
        return fail("out of time");
    }

    static next on_deadline(Order&, Cancelling state) { return go_to(Cancelling{state.child, true}); }

    int next_size(const Order& order) const { return std::min(child_size, order.qty - order.filled); }

    static next book(Order& order, int filled) {
        order.filled += filled;
        if (order.filled < order.qty) return go_to(Sending{});
        return finish();
    }
};

// The world outside, made up: a risk desk that takes its time, and a venue where THIN trades slowly.
class World {
public:
    using Event = std::variant<Order, Approval, Fill, reply<int, Verdict>, reply<int, Cancelled>>;

    void schedule(const auto& event) { coming_.emplace(event.time, event); }

    void check(CheckRisk request, ticket<int, Verdict> asked) {
        schedule(asked.answer({request.qty <= 10'000}, now() + (asked.agent == 5 ? 80ms : 10ms)));
    }

    void send(SendChild request) {
        say(request.order, fmt::format("child {} sent for {}", request.child, request.qty));
        const bool is_thin = request.order == 4;
        schedule(Fill{now() + 300ms, request.order, request.child, request.qty / 4});
        if (!is_thin) schedule(Fill{now() + 700ms, request.order, request.child, request.qty - request.qty / 4});
        filled_[{request.order, request.child}] = request.qty / 4;
    }

    void cancel(CancelChild request, ticket<int, Cancelled> asked) {
        say(request.order, fmt::format("cancel sent for child {}", request.child));
        schedule(asked.answer({filled_.at({request.order, request.child})}, now() + 20ms));
    }

    void say(int order, const std::string& what) const {
        fmt::print("{}  order {}: {}\n", market::clock(now()), order, what);
    }

    // Deadlines are visited one at a time, since each may schedule something sooner than the next event.
    void play() {
        while (!coming_.empty() || detector.next_deadline()) {
            const timestamp due = detector.next_deadline().value_or(timestamp::max());
            if (coming_.empty() || due <= coming_.begin()->first) {
                detector.advance_to(due);
            } else {
                detector.push(coming_.extract(coming_.begin()).mapped());
            }
        }
    }

    any_engine<Order, Approval, Fill, reply<int, Verdict>, reply<int, Cancelled>> detector;

private:
    timestamp now() const { return *detector.now(); }

    std::multimap<timestamp, Event> coming_;
    std::map<std::pair<int, int>, int> filled_;
};

int main() {
    World world;
    world.detector.add(
        agent<Order>("router", Router{})
            .per(id)
            .deadline(5s)
            .service([](const GetPrice& request) { return request.symbol == "ACME" ? 150.0 : 20.0; })
            .service([&](CheckRisk request, ticket<int, Verdict> asked) { world.check(request, asked); })
            .service([&](SendChild request) { world.send(request); })
            .service([&](CancelChild request, ticket<int, Cancelled> asked) { world.cancel(request, asked); })
            .then([&](const auto& end) { world.say(end.key(), fmt::format("all {} filled", end.data().qty)); })
            .otherwise([&](const auto& end) {
                const std::string why = end.error() ? *end.error() : fmt::format("{} in {}", end.cause(), end.state());
                world.say(end.key(), fmt::format("{}, with {} of {} filled", why, end.data().filled, end.data().qty));
            })
            .on_stray([&](const auto& event, stray) {
                if constexpr (requires { event.agent; }) {
                    world.say(event.agent, "a reply came too late");
                } else {
                    world.say(event.order, "an approval came too late");
                }
            }));

    world.schedule(Order{market::open, 1, "ACME", 600});
    world.schedule(Order{market::open + 10s, 2, "ACME", 800});
    world.schedule(Approval{market::open + 12s, 2, true});
    world.schedule(Order{market::open + 20s, 3, "ACME", 50'000});
    world.schedule(Order{market::open + 30s, 4, "THIN", 1000});
    world.schedule(Order{market::open + 40s, 5, "ACME", 100});
    world.schedule(Order{market::open + 50s, 6, "ACME", 900});
    world.schedule(Approval{market::open + 58s, 6, true});
    world.play();
}
