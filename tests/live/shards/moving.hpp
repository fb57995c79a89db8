// A run whose state keeps moving, as a snapshot, between one engine and one, two and three shards.
#pragma once

#include <functional>
#include <random>
#include <vector>
#include <vigil/durable.hpp>

#include "support.hpp"

namespace sharding {

// It has the methods that drive() calls. Each engine that it comes back to holds an older state.
template <class Plain, class Sharded>
class nomad {
public:
    nomad(Plain plain, std::vector<Sharded> sharded, unsigned seed, unsigned one_in)
        : plain_(std::move(plain)), sharded_(std::move(sharded)), random_(seed), one_in_(one_in) {}

    auto at_home(const auto& use) { return home_ == 0 ? use(plain_) : use(sharded_[home_ - 1]); }

    void on_error(const std::function<void(const error&)>& handler) {
        plain_.on_error(handler);
        for (Sharded& each : sharded_) each.on_error(handler);
    }

    void push(const auto& input) {
        at_home([&](auto& detector) { detector.push(input); });
        perhaps_move();
    }
    void advance_to(timestamp time) {
        at_home([&](auto& detector) { detector.advance_to(time); });
        perhaps_move();
    }
    void end_instances() {
        at_home([](auto& detector) { detector.end_instances(); });
    }
    auto now() {
        return at_home([](auto& detector) { return detector.now(); });
    }
    auto next_deadline() {
        return at_home([](auto& detector) { return detector.next_deadline(); });
    }
    auto pending_attempts() {
        return at_home([](auto& detector) { return detector.pending_attempts(); });
    }

private:
    void perhaps_move() {
        if (random_() % one_in_ != 0) return;
        const durable::snapshot taken = at_home([](auto& detector) { return durable::save(detector); });
        home_ = random_() % (1 + sharded_.size());
        const durable::restore_report report =
            at_home([&](auto& detector) { return durable::restore(detector, taken); });
        REQUIRE(report.kept.size() + 1 == taken.parts().size());  // the clock is not listed
    }

    Plain plain_;
    std::vector<Sharded> sharded_;
    std::mt19937 random_;
    unsigned one_in_;
    std::size_t home_ = 0;
};

// A count that a callback keeps for itself is no part of a snapshot.
inline void strike_out_calls(diary& seen) {
    for (std::string& line : seen.lines) line = line.substr(0, line.find(", call"));
}

void compare_moving_with_unbroken(const auto& with_parts, const auto& between, unsigned seeds = 4) {
    for (unsigned seed = 1; seed <= seeds; ++seed) {
        CAPTURE(seed);
        diary expected;
        with_parts(expected, [&](const auto&... parts) {
            engine detector{live::detail::hinted{parts}.part...};
            drive(detector, expected, seed, between);
        });
        diary found;
        with_parts(found, [&](const auto&... parts) {
            std::vector<decltype(live::sharded_engine{{}, parts...})> sharded;
            for (std::size_t shards = 1; shards <= 3; ++shards)
                sharded.emplace_back(live::shard_options{.shards = shards, .batch = 16}, parts...);
            nomad detector{engine{live::detail::hinted{parts}.part...}, std::move(sharded), seed,
                           seed % 2 == 0 ? 1U : 5U};
            drive(detector, found, seed, [&](auto& moving, std::mt19937& random) {
                moving.at_home([&](auto& home) { between(home, random); });
            });
        });
        strike_out_calls(expected);
        strike_out_calls(found);
        require_same(found, expected);
    }
}

}  // namespace sharding
