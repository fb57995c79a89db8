// What all the lanes of a sharded engine share.
#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <memory>
#include <mutex>
#include <span>
#include <vector>
#include <vigil/live/shards/crew.hpp>

#include "layout.hpp"
#include "position.hpp"

namespace vigil::live::detail {

// The events emitted in a round, in the order of one engine. The lane whose turn it is adds to it while any may read.
class emitted_log {
public:
    struct entry;
    using link = std::atomic<entry*>;

    struct entry {
        entry(core::parcel&& given, erased_event opened, step when) : held(std::move(given)), event(opened), at(when) {}

        core::parcel held;
        erased_event event;
        step at;
        link next{nullptr};
    };

    const link& start() const { return first_; }
    bool empty() const { return last_ == &first_; }

    void add(core::parcel&& held, erased_event event, std::uint64_t tick, timestamp time) {
        entry& added = entries_.create(std::move(held), event, step{tick, time, draw()});
        std::exchange(last_, &added.next)->store(&added, std::memory_order_release);
    }

    // A number higher than any before.
    std::uint64_t draw() { return ++drawn_; }

    // Between rounds, since each event goes back to the pool of the lane that made it.
    void clear() {
        for (entry* next = first_.exchange(nullptr); next != nullptr;)
            entries_.destroy(*std::exchange(next, next->next));
        last_ = &first_;
    }

private:
    link first_{nullptr};
    alignas(apart) link* last_ = &first_;
    std::uint64_t drawn_ = 0;
    core::object_pool<entry> entries_;
};

class lane;

struct commons {
    commons(const shard_options& given, const std::vector<part_profile>& profiles, event_catalogue heard, bool& busy)
        : options(given), parts(profiles), plan(parts, given.shards), events(std::move(heard)), engaged(busy) {}

    // These change only between rounds.
    shard_options options;
    std::vector<part_profile> parts;
    layout plan;
    event_catalogue events;
    std::vector<std::unique_ptr<lane>> lanes;  // by stage
    std::span<const input> inputs;
    std::uint64_t first_tick = 0;  // of what the host does before the round
    bool in_round = false;
    bool& engaged;
    std::chrono::nanoseconds spin{};  // how long a thread waits for another before it sleeps

    std::uint64_t tick_of(std::size_t input) const { return first_tick + 2 + 2 * input; }
    std::uint64_t last_tick() const { return tick_of(inputs.size()); }

    alignas(apart) emitted_log emitted;
    alignas(apart) std::mutex callbacks;            // under ordering::as_found
    alignas(apart) std::atomic<unsigned> weary{0};  // threads that have stopped spinning
    std::atomic<std::uint64_t> news{0};
    doorbell news_bell;
};

}  // namespace vigil::live::detail
