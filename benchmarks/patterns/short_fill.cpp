// Fills that do not add up to their order: a repetition and a sum, over messages of 256 bytes.
#include <unordered_map>
#include <vector>

#include "workload.hpp"

namespace patterns {
namespace {

template <class Message>
struct Large : Message {
    std::array<char, 256 - sizeof(Message)> other_tags{};
};

feed<Large<Order>, Large<Fill>, Large<Done>, Large<Cancel>> large_messages() {
    feed<Large<Order>, Large<Fill>, Large<Done>, Large<Cancel>> events;
    for_each_in_flow<Order, Fill, Done, Cancel>(
        [&]<class Event>(const Event& each) { events.emplace_back(Large<Event>{each}); });
    return events;
}

struct PlainShortFill {
    struct Open {
        Large<Order> order;
        std::vector<Large<Fill>> fills;
    };
    std::unordered_map<std::uint64_t, Open> open;

    void on(const Large<Order>& next, digest&) { open[next.id].order = next; }
    void on(const Large<Cancel>& next, digest&) { open.erase(next.id); }
    void on(const Large<Fill>& next, digest&) {
        if (const auto found = open.find(next.id); found != open.end()) found->second.fills.push_back(next);
    }
    void on(const Large<Done>& next, digest& out) {
        const auto found = open.find(next.id);
        if (found == open.end()) return;
        std::int64_t filled = 0;
        for (const Fill& each : found->second.fills) filled += each.qty;
        if (filled != found->second.order.qty) out.add(next.time, next.id, found->second.fills.size());
        open.erase(found);
    }
};

}  // namespace

race short_fill() {
    static constexpr auto placed = event<Large<Order>, "placed">;
    static constexpr auto part = event<Large<Fill>, "part">;
    static constexpr auto done = event<Large<Done>, "done">;
    static constexpr auto whole = event<Large<Done>, "whole">;
    return race_on<PlainShortFill>(large_messages(), [](digest& out) {
        const auto settled = any_of(event<Large<Cancel>, "pulled">, whole.where(sum(part[qty]) == placed[qty]));
        return rule("short fill", sequence(placed, repeat(part).at_least(0), done).unless(settled))
            .per(id)
            .then([&out](const auto& m) { out.add(m.time(), m[placed].id, m[part].size()); });
    });
}

}  // namespace patterns
