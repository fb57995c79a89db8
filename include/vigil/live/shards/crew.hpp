// The threads of a sharded engine, and the inputs gathered for them. It knows the types of neither parts nor events.
//
// The shards work in rounds: all walk one batch of inputs, each doing its share. The calling thread is one of them, so
// between rounds nothing runs, and the host may touch any part.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>
#include <vigil/engine/any_runner.hpp>
#include <vigil/engine/engine.hpp>
#include <vigil/live/shards/options.hpp>

namespace vigil::live::detail {

namespace core = vigil::detail;

// Types go by their index among those that the parts hear. One past the last stands for any other.
struct erased_event {
    const void* address = nullptr;
    std::size_t type = 0;
};

struct event_catalogue {
    std::vector<std::string_view> names;
    erased_event (*open)(const core::parcel&);
};

enum class input_kind : std::uint8_t { event, advance, load, end_instances };

struct input {
    timestamp time;
    const void* event;
    std::uint32_t type;
    input_kind kind;
};

struct part_profile {
    std::string name;
    std::vector<bool> hears;
    std::vector<bool> gives;
    std::string_view why_whole;  // empty if it can be spread
    bool meets_others = false;   // it may reach another such part directly, so they all share a thread
    bool is_self_contained = false;
};

struct instance_number {
    std::uint64_t number = 0;
};
using instance_numbers = core::key_table<std::string, instance_number>;

// A shard, as the runners on it see it.
class shard_link : public core::shard_gate {
public:
    // Those of the scenario that is running, by which its instances rank.
    const instance_numbers* instances = nullptr;

    // Returns once every shard has done all that comes before the work in hand, whatever the ordering.
    virtual void await_turn() = 0;

    static shard_link& of(core::engine_core& running) { return static_cast<shard_link&>(*running.shard); }

protected:
    ~shard_link() = default;
};

// One of `count` shares of a part.
using share = core::key_share;

class crew {
public:
    core::engine_core desk;  // the clock and the errors, as the host sees them
    core::admission door;

    // `release` is called after each round, when the gathered events are no longer needed.
    crew(const shard_options& options, const std::vector<part_profile>& parts, event_catalogue events,
         std::function<void()> release);
    crew(const crew&) = delete;
    crew& operator=(const crew&) = delete;
    // Runs what has been gathered, and prints an error that it can no longer throw.
    ~crew();

    const std::vector<placement>& placements() const;
    std::size_t shares_of(std::size_t part) const;
    // The parts are seated in order.
    void seat(std::size_t part, std::size_t index, std::unique_ptr<core::any_runner> runner);

    // Whether a callback is the caller.
    bool is_engaged() const { return engaged_; }
    core::engine_core& core_of_callback() const;
    void refuse_in_callback(std::string_view method) const;

    void gather(timestamp time, erased_event event, input_kind kind) {
        inputs_[gathered_++] = {time, event.address, static_cast<std::uint32_t>(event.type), kind};
    }
    bool is_full() const { return gathered_ == batch_; }

    // Runs what has been gathered. Errors go to the host's handler, or else wait for flush().
    void run();
    void flush();

    void advance_to(timestamp time);
    void end_instances();

    struct seated {
        core::any_runner& runner;
        core::engine_core& core;
    };
    // For the host, which then sees the part as it is after all that was pushed, or for a callback that shares its
    // turn.
    seated visit(std::size_t part, std::size_t index);

    // Runs all that has been gathered, and leaves its errors for flush().
    void settle(std::string_view method);

    // Before the parts are restored, every lane takes the desk's time. Afterwards it forgets the errors that they
    // have repeated.
    void set_clocks();
    void discard_faults();

    // Visits each share of each part, in order, once what has been gathered has run.
    void survey(std::string_view method, const std::function<void(std::size_t part, const seated&)>& visitor);

    std::optional<timestamp> next_deadline();
    std::size_t pending_attempts();
    std::size_t live_keys();
    std::vector<rule_statistics> statistics();
    std::vector<pending_attempt> progress();

private:
    class team;

    std::size_t batch_;
    std::vector<input> inputs_;
    std::size_t gathered_ = 0;
    bool engaged_ = false;
    std::function<void()> release_;
    std::unique_ptr<team> team_;
};

}  // namespace vigil::live::detail
