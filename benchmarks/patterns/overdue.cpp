// An order that outlives its own time to live: a computed deadline, and events that own strings, one of them the key.
#include <unordered_map>

#include "workload.hpp"

namespace patterns {
namespace {

struct Request {
    timestamp time;
    std::string order_id;
    std::string account;
    std::string symbol;
    std::uint64_t number;
    std::chrono::milliseconds ttl;
};
struct Completed {
    timestamp time;
    std::string order_id;
};
struct Withdrawn {
    timestamp time;
    std::string order_id;
};

feed<Request, Completed, Withdrawn> requests() {
    feed<Request, Completed, Withdrawn> events;
    for_each_in_flow<Order, Done, Cancel>([&]<class Event>(const Event& each) {
        const std::string order_id = fmt::format("20240320-{:04}-{:08}", each.trader, each.id);
        if constexpr (std::is_same_v<Event, Order>) {
            events.emplace_back(Request{each.time, order_id, fmt::format("LONDON/EQUITIES/{}", each.trader),
                                        text_of(each.symbol), each.id, each.ttl * 1ms});
        } else {
            using ending = std::conditional_t<std::is_same_v<Event, Done>, Completed, Withdrawn>;
            events.emplace_back(ending{each.time, order_id});
        }
    });
    return events;
}

struct PlainOverdue {
    std::unordered_map<std::string, Request> open;
    Timers<std::string> timers;

    void advance(timestamp now, digest& out) {
        for (; !timers.empty() && timers.top().due <= now; timers.pop()) {
            const auto found = open.find(timers.top().key);
            if (found == open.end()) continue;
            out.add(timers.top().due, found->second.number, found->second.account.size());
            open.erase(found);
        }
    }
    void on(const Request& next, digest&) {
        open.emplace(next.order_id, next);
        timers.push({next.time + next.ttl, next.order_id});
    }
    void on(const auto& ending, digest&) { open.erase(ending.order_id); }
};

}  // namespace

race overdue() {
    static constexpr auto request = event<Request, "request">;
    return race_on<PlainOverdue>(requests(), [](digest& out) {
        const auto ended = any_of(event<Completed, "completed">, event<Withdrawn, "withdrawn">);
        return rule("overdue", sequence(request, not_within(request[field<&Request::ttl>], ended)))
            .per(field<&Request::order_id, &Completed::order_id, &Withdrawn::order_id>)
            .then([&out](const auto& m) { out.add(m.time(), m[request].number, m[request].account.size()); });
    });
}

}  // namespace patterns
