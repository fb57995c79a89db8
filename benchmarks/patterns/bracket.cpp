// Each fill gets a stop and a target: two floating thresholds joined with ||, one written the other way round.
#include <map>
#include <unordered_map>

#include "workload.hpp"

namespace patterns {
namespace {

struct PlainBracket {
    struct Book {
        std::multimap<double, Fill> stops;
        std::multimap<double, std::multimap<double, Fill>::iterator> targets;
    };
    std::unordered_map<std::string, Book> books;

    void on(const Fill& next, digest&) {
        Book& book = books[text_of(next.symbol)];
        book.targets.emplace(next.price * 1.002, book.stops.emplace(next.price * 0.999, next));
    }
    void on(const Trade& next, digest& out) {
        const auto found = books.find(text_of(next.symbol));
        if (found == books.end()) return;
        auto& [stops, targets] = found->second;
        const auto close = [&](auto target) {
            out.add(next.time, target->second->second.id, next.id);
            stops.erase(target->second);
            targets.erase(target);
        };
        while (!targets.empty() && targets.begin()->first <= next.price) close(targets.begin());
        while (!stops.empty() && next.price <= stops.rbegin()->first) {
            const auto stop = std::prev(stops.end());
            auto target = targets.lower_bound(stop->second.price * 1.002);
            while (target->second != stop) ++target;
            close(target);
        }
    }
};

}  // namespace

race bracket() {
    return race_on<PlainBracket>(flow_of<Fill, Trade>(), [](digest& out) {
        return rule("bracket", sequence(fill, trade.where(trade[price] <= fill[price] * 0.999 ||
                                                          fill[price] * 1.002 <= trade[price])))
            .per(symbol)
            .then([&out](const auto& m) { out.add(m.time(), m[fill].id, m[trade].id); });
    });
}

}  // namespace patterns
