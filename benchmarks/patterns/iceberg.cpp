// On Nasdaq: an order is added within 10 ms at the price, or else of the size, that was just executed.
#include <unordered_map>
#include <vector>

#include "workload.hpp"

namespace patterns {
namespace {

struct PlainIceberg {
    std::unordered_map<Side, std::vector<Executed>> recent;

    void on(const Executed& next, digest&) { recent[next.side].push_back(next); }
    void on(const Deleted&, digest&) {}
    void on(const Added& next, digest& out) {
        std::erase_if(recent[next.side], [&](const Executed& each) {
            if (next.time - each.time >= 10ms) return true;
            if (next.price != each.price && next.size != each.size) return false;
            out.add(next.time, each.id, next.id);
            return true;
        });
    }
};

}  // namespace

race iceberg() {
    return race_on<PlainIceberg>(nasdaq_book(), [](digest& out) {
        return rule("iceberg", sequence(executed, added.where(added[level] == executed[level] ||
                                                              added[shares] == executed[shares]))
                                   .within(10ms))
            .per(book_side)
            .then([&out](const auto& m) { out.add(m.time(), m[executed].id, m[added].id); });
    });
}

}  // namespace patterns
