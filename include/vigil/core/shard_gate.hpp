// What a part needs of the shard that runs it, so that the callbacks of all shards come in the order of one engine.
#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <vigil/core/scatter.hpp>
#include <vigil/core/time.hpp>

namespace vigil::detail {

// When something of a key's began, in terms that all shards share.
struct seniority {
    std::uint64_t event = 0;   // among those that the rule hears, counted from 1
    std::uint64_t serial = 0;  // if it began in a sweep after that

    auto operator<=>(const seniority&) const = default;
};

// For what is ordered by a time alone.
inline seniority seniority_at(timestamp time) {
    return {static_cast<std::uint64_t>(time.time_since_epoch().count()) ^ std::uint64_t{1} << 63U};
}

// The keys that one of `count` shards has.
struct key_share {
    std::size_t index = 0;
    std::size_t count = 1;

    bool owns(std::uint64_t code) const { return (scramble(code) >> 32U) * count >> 32U == index; }
};

// A rule's passes over its keys at an instant, a broadcast or its end, in the order in which it makes them.
enum class sweep : std::uint8_t {
    none,
    emptied,
    attempts,
    watches,
    reports,
    ended,
    all_attempts,
    all_reports,
    all_ends
};

// Where a key comes in the work that one input causes in one rule.
struct precedence {
    sweep pass = sweep::none;
    std::uint32_t view = 0;  // whose change has brought the key up
    seniority since{};
};

class shard_gate {
public:
    std::uint64_t event_number = 0;
    bool is_across_keys = false;
    precedence attending;

    // Around the user's code. They nest.
    virtual void enter() = 0;
    virtual void leave() = 0;

    seniority newcomer() { return {event_number, is_across_keys ? draw_in_turn() : 0}; }

protected:
    ~shard_gate() = default;

private:
    virtual std::uint64_t draw_in_turn() = 0;
};

// Kept with whatever a sweep visits. It is empty unless the rule is spread over shards.
template <bool Spread>
struct rank_mark {
    static void stamp(shard_gate*) {}
    static void attend(sweep, shard_gate*) {}
    static rank_mark in_view(std::uint32_t) { return {}; }
    static seniority rank() { return {}; }
    static void persist(auto&) {}
};

template <>
struct rank_mark<true> {
    seniority since;
    std::uint32_t view = 0;

    // Only the first call counts.
    void stamp(shard_gate* shard) {
        if (since.event == 0) since = shard->newcomer();
    }
    void attend(sweep pass, shard_gate* shard) const { shard->attending = {pass, view, since}; }
    rank_mark in_view(std::uint32_t index) const { return {since, index}; }
    seniority rank() const { return since; }
    void persist(auto& archive) { archive.rank(since); }
};

}  // namespace vigil::detail
