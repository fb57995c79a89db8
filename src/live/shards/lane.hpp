// The parts of one stage on one shard, with a clock of their own.
//
// A lane takes inputs, instants and emitted events in the order of one engine. It takes a step only when the lanes of
// earlier stages have reached it, so nothing that it hears can still be emitted before that. Otherwise it runs freely,
// until a callback makes it wait for its turn. Meanwhile its thread runs the shard's later stages up to that point.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "commons.hpp"

namespace vigil::live::detail {

class lane;

// The lanes of one thread, by stage.
struct alignas(apart) shard {
    std::vector<lane*> lanes;
    bool has_news = false;

    void run_round(commons& shared);
};

class lane : public shard_link {
public:
    struct fault {
        position where;
        error problem;
    };

    lane(commons& shared, shard& home, std::size_t stage);
    lane(const lane&) = delete;
    lane& operator=(const lane&) = delete;
    virtual ~lane() = default;

    // The one whose callback is running on this thread, if any.
    static lane* acting();

    bool belongs_to(const commons& shared) const { return &shared_ == &shared; }
    std::size_t stage() const { return stage_; }
    std::size_t part_in_hand() const { return part_; }
    core::engine_core& core() { return core_; }
    std::vector<fault>& faults() { return faults_; }

    void seat(std::size_t part, std::unique_ptr<core::any_runner> runner);

    // Between rounds. The time may go back.
    void set_clock(timestamp now);

    void begin_round();
    bool has_finished() const { return finished_; }

    // Does what it can of the work before `limit`. Returns whether there was any.
    bool advance(const position& limit);

    // Passes on what the parts have emitted, and notes their errors.
    void collect();

    void enter() override;
    void leave() override;
    void await_turn() override;

private:
    struct seated_part {
        std::size_t part;
        std::unique_ptr<core::any_runner> runner;
    };

    struct listener {
        core::any_runner::handler handle;
        core::any_runner* runner;
        std::size_t part;
    };

    // A step, and what is to be done in it. An instant has neither an input nor an emitted event.
    struct task {
        step at;
        const input* given = nullptr;
        const emitted_log::entry* emitted = nullptr;
    };

    std::uint64_t draw_in_turn() override;
    bool takes_lock() const;
    void wait_for_others();

    position here() const;
    void show(const position& reached);
    void look_upstream();
    const emitted_log::entry* next_emitted();

    void take_plain_inputs(std::uint64_t until_tick);
    task choose_task();
    void begin(const task& chosen);
    bool carry_on(const position& limit);
    void perform(core::any_runner& runner);
    void guard(const core::any_runner& runner, const auto& work);

    commons& shared_;
    shard& home_;
    std::size_t stage_;
    std::size_t number_;
    core::engine_core core_;
    std::vector<seated_part> seats_;
    std::vector<std::vector<listener>> listeners_;  // by type

    std::uint64_t tick_ = 0;
    std::uint64_t serial_ = 0;  // of the emitted event in hand
    std::size_t part_ = 0;
    std::size_t next_input_ = 0;
    const emitted_log::link* unread_ = nullptr;
    std::optional<task> task_;
    std::size_t next_seat_ = 0;
    bool has_emitted_ = false;
    bool finished_ = false;
    timestamp next_tidy_ = core::dawn;

    step horizon_;                 // the earlier stages have finished every step before it
    std::uint64_t others_at_ = 0;  // a tick that all other lanes have reached
    position shown_;
    std::size_t callbacks_deep_ = 0;
    lane* interrupted_ = nullptr;  // of another engine, whose callback is driving this one
    std::vector<fault> faults_;

    beacon beacon_;
};

}  // namespace vigil::live::detail
