// Sends events to the partitions that need them. It is called as an engine is, so one function can feed both.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <vigil/nats/cluster.hpp>

namespace vigil::nats {

struct publisher_options {
    unsigned number = 1;                          // from 1 to 254; among events with one time, the lower goes first
    std::chrono::microseconds linger{5'000};      // how long an event waits for others to share its message
    std::size_t batch = std::size_t{256} << 10U;  // the bytes at which a message is full
};

// It belongs to one thread at a time, and sends on one of its own. Any method may throw the cluster_error that stopped
// that thread, after which a new publisher has to take over from position().
class publisher {
public:
    // Takes over from the last publisher of this number, if there was one.
    explicit publisher(const cluster& target, const publisher_options& options = {});
    publisher(publisher&&) noexcept;
    publisher& operator=(publisher&&) noexcept;
    // Flushes, and prints an error that it can no longer throw. Time goes on waiting for its successor.
    ~publisher();

    // An event, a std::variant of events, or a range of either. As with an engine, an event that is late, too far ahead
    // or too large is a vigil::error, which comes once all the others have been taken.
    template <class Input>
    void push(Input&& input) {
        take(input, [&](const char* type, const auto& event) { push_one(type, &event, detail::core::time_of(event)); });
    }

    template <class Input, class Duration>
    void push(const Input& input, std::chrono::sys_time<Duration> time) {
        take(input,
             [&](const char* type, const auto& event) { push_one(type, &event, detail::core::to_timestamp(time)); });
    }

    // Fills tables, and leaves the clock.
    template <class Input>
    void load(Input&& input) {
        take(input, [&](const char* type, const auto& event) { load_one(type, &event); });
    }

    // Promises that no later event of this publisher's is older, which lets deadlines pass.
    template <class Duration>
    void advance_to(std::chrono::sys_time<Duration> time) {
        advance(detail::core::to_timestamp(time));
    }

    void end_instances();

    // Returns once the servers have stored everything so far.
    void flush();

    // Flushes, and lets time move on without this publisher, which takes no more.
    void finish();

    // How many events have been pushed or loaded under this number, with one for each end_instances(). A new
    // publisher starts at the count that every partition has, so pass over that many and push the rest. If it
    // is not asked before its first input, it takes its events for new ones, and starts after all earlier ones.
    [[nodiscard]] std::uint64_t position() const;

    // An event before this is late. For one that joins a running cluster, it starts at the cluster's time.
    [[nodiscard]] std::optional<timestamp> now() const;

private:
    class sender;

    // A range may wait for its next event, so the lock is held for one at a time.
    template <class Input>
    void take(Input& input, const auto& take_one) {
        detail::core::for_each_event_in<detail::core::types<>>(
            input, [&]<class Event>(const Event& event) { take_one(&detail::core::type_token<Event>, event); }, [] {});
        conclude();
    }

    void push_one(const char* token, const void* event, timestamp time);
    void load_one(const char* token, const void* event);
    void advance(timestamp time);
    void conclude();

    std::unique_ptr<sender> sender_;
};

}  // namespace vigil::nats
