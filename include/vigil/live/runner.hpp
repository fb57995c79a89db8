// Gives a sequencer, and so its engine, a thread of its own, which other threads feed through queues.
#pragma once

#include <vigil/live/queued_source.hpp>
#include <vigil/live/sequencer.hpp>

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <future>
#include <memory>
#include <stdexcept>
#include <type_traits>
#include <utility>
#include <vector>

namespace vigil::live {

// Any thread may call its methods. Until it has stopped, the sequencer and the engine belong to the runner's thread.
template <class... Events>
class runner {
public:
    using source = queued_source<Events...>;

    explicit runner(sequencer<Events...>& feeds, const runner_options& options = {})
        : feeds_(&feeds), options_(options) {
        detail::checked_capacity(options.queue_capacity, "queue_capacity");
        worker_->start(options.core, [this] { run(); });
    }
    runner(const runner&) = delete;
    runner& operator=(const runner&) = delete;
    // Stops. An error that stop() would throw has been printed already.
    ~runner() {
        worker_->ask_to_stop();
        worker_->wait_for_end();
    }

    // The name of a closed source opens that one again.
    [[nodiscard]] source add_source(const source_options& options = {}) {
        auto inlet = std::make_shared<detail::inlet<Events...>>(options_.queue_capacity, feeds_->make_sampler());
        wait_for([&] {
            detail::source_state& state = feeds_->path_.open(options);
            inlet->metrics = state.metrics;
            lines_.push_back({inlet, &state});
        });
        return {worker_, std::move(inlet), options_.wait};
    }

    // Runs `job` on the runner's thread, between events. Returns false if the runner has stopped.
    bool post(std::function<void()> job) {
        return worker_->post([this, job = std::move(job)] {
            catch_up();
            feeds_->path_.errors.guard(job);
        });
    }

    // The same, but waits, and returns or throws what `job` does.
    template <std::invocable Job>
    std::invoke_result_t<Job&> call(Job job) {
        return wait_for([&]() -> decltype(auto) {
            catch_up();
            return job();
        });
    }

    // As the sequencer's. Returns false if the runner has stopped.
    template <class Event>
    bool inject(Event event) {
        return worker_->post([this, event = std::move(event)] {
            note_backlogs();
            feeds_->inject(event);
        });
    }

    // Takes all that has been accepted, finishes the sequencer, and throws the first error that no handler took.
    // On the runner's own thread it only asks for that.
    void stop() {
        worker_->ask_to_stop();
        if (worker_->is_this_thread()) return;
        worker_->wait_for_end();
        worker_->raise_any();
    }

    [[nodiscard]] const sequencer_metrics& metrics() const { return feeds_->metrics(); }

private:
    struct line {
        std::shared_ptr<detail::inlet<Events...>> inlet;
        detail::source_state* state;
        bool is_held_back = false;  // until the sequencer has room

        bool is_empty() const { return inlet->letters.front() == nullptr; }
    };

    // Enough to spread the cost of a poll, and too few for one source to get far ahead.
    static constexpr std::size_t turn_length = 64;

    auto wait_for(const auto& job) -> decltype(job()) {
        if (worker_->is_this_thread()) throw std::logic_error{"vigil::live: the runner cannot wait for itself"};
        const auto task = std::make_shared<std::packaged_task<decltype(job())()>>(std::cref(job));
        auto result = task->get_future();
        if (!worker_->post([task] { (*task)(); })) throw std::logic_error{"vigil::live: the runner has stopped"};
        return result.get();
    }

    void note_backlogs() {
        for (line& each : lines_) each.state->has_backlog = !each.is_empty();
    }

    void catch_up() {
        note_backlogs();
        worker_->attempt([&] { feeds_->catch_up(); });
    }

    void run() {
        while (!worker_->is_stopping()) {
            drop_closed_lines();
            note_backlogs();
            std::chrono::nanoseconds sleep{};
            worker_->attempt([&] { sleep = feeds_->poll(); });
            for (line& each : lines_) each.is_held_back = feeds_->path_.should_wait(*each.state);
            worker_->bell.wait(options_.wait, sleep, [&] {
                return worker_->needs_attention() || std::ranges::any_of(lines_, [](const line& each) {
                           return !each.is_held_back && !each.is_empty();
                       });
            });
            take_turns();
            if (worker_->needs_attention()) [[unlikely]]
                attend();
        }
        drain();
    }

    // Returns whether it took anything.
    bool take_turns(bool despite_crowding = false) {
        bool took = false;
        for (line& each : lines_) {
            if (!each.is_empty())
                worker_->attempt([&] { feeds_->work([&] { take_turn(each, despite_crowding, took); }); });
        }
        return took;
    }

    VIGIL_INLINE void take_turn(line& from, bool despite_crowding, bool& took) {
        auto& path = feeds_->path_;
        detail::inlet<Events...>& inlet = *from.inlet;
        for (std::size_t count = 0; count < turn_length; ++count) {
            auto* const letter = inlet.letters.front();
            if (letter == nullptr || (path.should_wait(*from.state) && !despite_crowding)) break;
            path.errors.guard([&]() VIGIL_INLINED { path.take(*from.state, letter->mark, std::move(letter->event)); });
            inlet.letters.pop();
            inlet.metrics->dequeued.add();
            took = true;
        }
        inlet.room.ring();
    }

    // Whoever posts an errand expects what they pushed before it to have been taken.
    [[gnu::noinline]] void attend() {
        const std::vector<detail::worker::errand> errands = worker_->take_errands();
        for (std::size_t taken = 0; taken < 2 * options_.queue_capacity && take_turns();) taken += turn_length;
        drop_closed_lines();
        for (const auto& job : errands) worker_->attempt(job);
    }

    void drop_closed_lines() {
        std::erase_if(lines_, [&](const line& each) {
            if (!each.inlet->closed.load(std::memory_order_acquire) || !each.is_empty()) return false;
            detail::timekeeper::close(*each.state);
            return true;
        });
    }

    [[gnu::noinline]] void drain() {
        worker_->bell.ring();  // a push that has rung is seen here, and one that has yet to sees the stop
        attend();
        for (line& each : lines_) each.inlet->room.ring();
        while (!std::ranges::all_of(lines_, &line::is_empty)) {
            if (take_turns()) continue;
            // Those that are left are waiting for a source that will give no more.
            for (line& each : lines_) {
                if (each.is_empty()) detail::timekeeper::close(*each.state);
            }
            if (!take_turns()) take_turns(true);
        }
        worker_->attempt([&] { feeds_->finish(); });
        for (line& each : lines_) detail::timekeeper::close(*each.state);
    }

    sequencer<Events...>* feeds_;
    runner_options options_;
    std::shared_ptr<detail::worker> worker_ = std::make_shared<detail::worker>();
    std::vector<line> lines_;
};

}  // namespace vigil::live
