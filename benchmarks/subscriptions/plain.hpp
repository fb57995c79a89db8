// What a careful programmer would write with standard containers, knowing the event and the shape of the filters.
#pragma once

#include <sqlite3.h>

#include <algorithm>
#include <boost/describe.hpp>
#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <queue>
#include <stdexcept>
#include <string>
#include <unordered_map>
#include <vector>
#include <vigil/core/time.hpp>

struct Tick {
    vigil::timestamp time;
    std::string symbol;
    std::int64_t account = 0;
    double price = 0;
};
BOOST_DESCRIBE_STRUCT(Tick, (), (time, symbol, account, price))

namespace plain {

using Callback = std::function<void(const Tick&)>;

struct Subscriber {
    vigil::timestamp until;
    Callback callback;

    void tell(const Tick& tick) const {
        if (tick.time < until) callback(tick);
    }
};

// account == a
struct ByAccount {
    std::unordered_map<std::int64_t, std::vector<Subscriber>> subscribers;

    void push(const Tick& tick) const {
        if (const auto found = subscribers.find(tick.account); found != subscribers.end()) {
            for (const Subscriber& each : found->second) each.tell(tick);
        }
    }
};

// symbol == s && price > p
struct ByThreshold {
    std::unordered_map<std::string, std::multimap<double, Subscriber>> subscribers;

    void push(const Tick& tick) const {
        const auto found = subscribers.find(tick.symbol);
        if (found == subscribers.end()) return;
        for (auto at = found->second.begin(); at != found->second.end() && at->first < tick.price; ++at)
            at->second.tell(tick);
    }
};

// low <= price && price < high. No band that starts further back than the widest is long can reach the price.
struct ByBand {
    std::multimap<double, std::pair<double, Subscriber>> subscribers;
    double widest = 0;

    void push(const Tick& tick) const {
        for (auto at = subscribers.lower_bound(tick.price - widest); at != subscribers.end() && at->first <= tick.price;
             ++at) {
            if (tick.price < at->second.first) at->second.second.tell(tick);
        }
    }
};

struct Cheaper {
    bool operator()(const Tick& a, const Tick& b) const {
        return a.price != b.price ? a.price < b.price : a.time > b.time;
    }
};

// Queue is a std::queue or a std::priority_queue.
template <class Queue>
struct Mailboxes {
    std::unordered_map<std::uint64_t, Queue> boxes;
    std::vector<Queue*> subscribers;
    std::size_t capacity;

    void push(const Tick& tick) {
        for (Queue* box : subscribers)
            box->size() < capacity ? box->push(tick) : throw std::length_error{"a mailbox is full"};
    }

    std::optional<Tick> pull(std::uint64_t id) {
        Queue& box = boxes.at(id);
        if (box.empty()) return {};
        std::optional<Tick> next;
        if constexpr (requires { box.top(); }) {
            next = box.top();
        } else {
            next = std::move(box.front());
        }
        box.pop();
        return next;
    }
};

// One table with an index for each kind of query, written on the caller's thread in transactions of 10,000.
class History {
public:
    explicit History(const std::string& file) {
        sqlite3_open(file.c_str(), &database_);
        execute(
            "PRAGMA journal_mode = WAL; CREATE TABLE ticks (time, symbol, account, price);"
            "CREATE INDEX by_time ON ticks (time); CREATE INDEX by_account ON ticks (account); BEGIN");
        sqlite3_prepare_v2(database_, "INSERT INTO ticks VALUES (?, ?, ?, ?)", -1, &insert_, nullptr);
        sqlite3_prepare_v2(database_, "SELECT * FROM ticks WHERE account = ?", -1, &select_, nullptr);
    }
    History(const History&) = delete;
    ~History() {
        sqlite3_finalize(insert_);
        sqlite3_finalize(select_);
        sqlite3_close(database_);
    }

    void push(const Tick& tick) {
        sqlite3_bind_int64(insert_, 1, tick.time.time_since_epoch().count());
        sqlite3_bind_text(insert_, 2, tick.symbol.c_str(), -1, SQLITE_STATIC);
        sqlite3_bind_int64(insert_, 3, tick.account);
        sqlite3_bind_double(insert_, 4, tick.price);
        if (sqlite3_step(insert_) != SQLITE_DONE) throw std::runtime_error{sqlite3_errmsg(database_)};
        sqlite3_reset(insert_);
        if (++count_ % 10'000 == 0) flush();
    }

    void flush() { execute("COMMIT; BEGIN"); }

    std::vector<Tick> about(std::int64_t account) {
        std::vector<Tick> found;
        sqlite3_bind_int64(select_, 1, account);
        while (sqlite3_step(select_) == SQLITE_ROW) {
            found.push_back({vigil::timestamp{std::chrono::nanoseconds{sqlite3_column_int64(select_, 0)}},
                             reinterpret_cast<const char*>(sqlite3_column_text(select_, 1)),
                             sqlite3_column_int64(select_, 2), sqlite3_column_double(select_, 3)});
        }
        sqlite3_reset(select_);
        return found;
    }

private:
    void execute(const char* sql) {
        if (sqlite3_exec(database_, sql, nullptr, nullptr, nullptr) != SQLITE_OK)
            throw std::runtime_error{sqlite3_errmsg(database_)};
    }

    sqlite3* database_ = nullptr;
    sqlite3_stmt* insert_ = nullptr;
    sqlite3_stmt* select_ = nullptr;
    std::size_t count_ = 0;
};

}  // namespace plain
