// A producer's end of a runner.
#pragma once

#include <vigil/core/error.hpp>
#include <vigil/core/pool.hpp>
#include <vigil/live/envelope.hpp>
#include <vigil/live/queue.hpp>
#include <vigil/live/sequencer_metrics.hpp>
#include <vigil/live/worker.hpp>

#include <atomic>
#include <chrono>
#include <cstddef>
#include <memory>
#include <stdexcept>
#include <utility>

namespace vigil::live {
namespace detail {

template <class... Events>
struct inlet {
    inlet(std::size_t capacity, sampler chosen) : letters(capacity), timed(chosen) {}

    queue<envelope<Events...>> letters;
    doorbell room;
    std::atomic<bool> closed{false};
    std::shared_ptr<source_metrics> metrics;
    alignas(apart) sampler timed;  // the producer writes it
};

}  // namespace detail

// It belongs to one thread at a time, and may outlive its runner. Destroying it closes it.
template <class... Events>
class queued_source {
public:
    queued_source(std::shared_ptr<detail::worker> consumer, std::shared_ptr<detail::inlet<Events...>> inlet,
                  waiting how)
        : consumer_(std::move(consumer)), inlet_(std::move(inlet)), how_(how) {}
    queued_source(queued_source&&) noexcept = default;
    queued_source& operator=(queued_source&& other) noexcept {
        if (this != &other) vigil::detail::remake(*this, std::move(other));
        return *this;
    }
    ~queued_source() { close(); }

    // Takes an event or a std::variant of events; then, if wanted, its time and `numbered{n}`. Waits while the queue is
    // full. If it returns true the event will be taken; if false, the runner has stopped.
    template <class Event>
    bool push(Event&& event, auto... details) {
        return send(true, std::forward<Event>(event), details...);
    }

    // Returns false rather than wait, and then leaves the event as it was.
    template <class Event>
    [[nodiscard]] bool try_push(Event&& event, auto... details) {
        return send(false, std::forward<Event>(event), details...);
    }

    // A heartbeat: nothing stamped earlier will follow.
    template <class Duration>
    bool advance_to(std::chrono::sys_time<Duration> time) {
        return push(detail::heartbeat{}, time);
    }

    // Once its queue is empty, the other sources no longer wait for it.
    void close() {
        if (!inlet_) return;
        std::exchange(inlet_, {})->closed.store(true, std::memory_order_release);
        consumer_->call_attention();
    }

private:
    template <class Event>
    VIGIL_INLINE bool send(bool may_wait, Event&& event, auto... details) {
        if (!inlet_) [[unlikely]]
            vigil::detail::raise<std::logic_error>("vigil::live: this source has been closed");
        if (consumer_->is_stopping()) [[unlikely]]
            return false;
        detail::postmark mark = detail::postmark_of(event, details...);
        mark.pushed_at = inlet_->timed.next();
        if (!inlet_->letters.has_room() && !wait_for_room(may_wait)) [[unlikely]]
            return false;
        inlet_->letters.push([&]() -> detail::envelope<Events...> {
            return {mark, detail::to_payload<Events...>(std::forward<Event>(event))};
        });
        inlet_->metrics->enqueued.add();
        consumer_->bell.ring();
        return !consumer_->is_stopping() || was_taken_all_the_same();
    }

    [[gnu::noinline]] bool wait_for_room(bool may_wait) {
        inlet_->metrics->queue_full.add();
        if (!may_wait) return false;
        if (consumer_->is_this_thread()) {
            throw std::logic_error{"vigil::live: the runner would wait for its own full queue; push to the engine"};
        }
        inlet_->room.wait(how_, [&] { return inlet_->letters.has_room() || consumer_->is_stopping(); });
        return !consumer_->is_stopping();
    }

    // The runner began to stop during the push. Its last look at the queue may have come before or after the event.
    [[gnu::noinline]] bool was_taken_all_the_same() {
        if (consumer_->is_this_thread()) return true;
        consumer_->wait_for_end();
        return inlet_->letters.popped() == inlet_->letters.pushed();
    }

    std::shared_ptr<detail::worker> consumer_;
    std::shared_ptr<detail::inlet<Events...>> inlet_;
    waiting how_;
};

}  // namespace vigil::live
