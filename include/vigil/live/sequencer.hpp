// Merges sources into one ordered stream for an engine, and keeps that engine's time. It has no thread.
#pragma once

#include <vigil/core/error.hpp>
#include <vigil/live/event_path.hpp>
#include <vigil/live/id_filter.hpp>
#include <vigil/live/thinning.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <exception>
#include <functional>
#include <memory>
#include <optional>
#include <stdexcept>
#include <utility>
#include <vector>

namespace vigil::live {

template <class... Events>
class runner;

// It belongs to one thread at a time, apart from metrics().
template <class... Events>
class sequencer {
public:
    // A handle, which must not outlive its sequencer.
    class source {
    public:
        // Takes an event or a std::variant of events; then, if wanted, its time and `numbered{n}`.
        template <class Event>
        VIGIL_INLINE void push(Event&& event, auto... details) {
            detail::postmark mark = detail::postmark_of(event, details...);
            mark.pushed_at = sampler_.next();
            if (!state_->open) [[unlikely]]
                vigil::detail::raise<std::logic_error>("vigil::live: this source has been closed");
            owner_->work([&]() VIGIL_INLINED { owner_->path_.take(*state_, mark, std::forward<Event>(event)); });
        }

        // A heartbeat: nothing stamped earlier will follow.
        template <class Duration>
        void advance_to(std::chrono::sys_time<Duration> time) {
            push(detail::heartbeat{}, time);
        }

        // The others no longer wait for it.
        void close() { detail::timekeeper::close(*state_); }

        // Tells the next poll() that input was left unread, so that time does not run ahead of it.
        void has_backlog() { state_->has_backlog = true; }
        // Whether the sequencer is nearly full, and would rather hear from another source first.
        [[nodiscard]] bool should_wait() const { return owner_->path_.should_wait(*state_); }

    private:
        friend sequencer;

        source(sequencer& owner, detail::source_state& state)
            : owner_(&owner), state_(&state), sampler_(owner.make_sampler()) {}

        sequencer* owner_;
        detail::source_state* state_;
        detail::sampler sampler_;
    };

    // The target must outlive the sequencer, and be given events and times by nothing else but its own callbacks.
    template <drivable<Events...> Target>
    explicit sequencer(Target& target, const sequencer_options& options = {}) : path_(options) {
        path_.output = std::make_unique<detail::outlet<Target, Events...>>(target, path_.journal, path_.errors);
        if constexpr (requires { std::optional<timestamp>{target.now()}; }) {
            time_of_target_ = [&target]() -> std::optional<timestamp> { return target.now(); };
        }
    }

    // The name of a closed source opens that one again.
    [[nodiscard]] source add_source(const source_options& options = {}) {
        require_idle();
        return {*this, path_.open(options)};
    }

    // Does what has fallen due, and returns how long the host may wait for input before calling it again. Call it
    // after pushing, too.
    std::chrono::nanoseconds poll() {
        std::chrono::nanoseconds sleep{};
        work([&] { sleep = path_.poll(); });
        return sleep;
    }

    // Brings the engine's time as far forward as is safe. Call it before changing the engine by hand.
    void catch_up() {
        work([&] { path_.catch_up(); });
    }

    // For an event of the host's own, which belongs to no feed: it is taken as of now, and journalled.
    template <class Event>
    void inject(Event&& event) {
        work([&] { path_.inject(detail::to_payload<Events...>(std::forward<Event>(event))); });
    }

    // Releases everything, and flushes the journal. Deadlines beyond the newest stamp stay pending.
    void finish() {
        work([&] { path_.finish(); });
    }

    // Records what the engine is given from now on. The journal must outlive the sequencer, or the next call.
    template <takes_events<Events...> Journal>
    void journal_to(Journal& journal) {
        require_idle();
        path_.journal.set(std::make_unique<detail::journal_receiver<Journal, Events...>>(journal));
    }

    // Drops an event whose type and fields are those of one of the latest `remembered`.
    template <vigil::detail::any_field... Fields>
    void drop_duplicates(std::size_t remembered, Fields...) {
        using filter = detail::id_filter<vigil::detail::types<Fields...>, Events...>;
        require_idle();
        path_.copy_tests.push_back(std::make_unique<filter>(detail::checked_capacity(remembered, "remembered")));
    }

    // Of the types that have these fields, keeps only the latest event of each key and interval.
    template <vigil::detail::any_field... Fields>
    void thin(std::chrono::nanoseconds interval, Fields...) {
        require_idle();
        interval = detail::checked_span(interval, "the interval of thin", std::chrono::nanoseconds{1});
        auto added = std::make_unique<detail::thinning<vigil::detail::types<Fields...>, Events...>>(
            std::move(path_.output), interval, path_.keeper.options().capacity, path_.metrics.thinned, path_.errors);
        thinnings_.push_back(added.get());
        path_.output = std::move(added);
    }

    void on_late(std::function<void(const stray_event&)> handler) { path_.strays.late = std::move(handler); }
    void on_wild(std::function<void(const stray_event&)> handler) { path_.strays.wild = std::move(handler); }
    void on_gap(std::function<void(const gap&)> handler) { path_.gap_handler = std::move(handler); }
    // Without it, the first error of a call is thrown once that call has done all its work.
    void on_error(std::function<void(const std::exception&)> handler) { path_.errors.set_handler(std::move(handler)); }

    [[nodiscard]] const sequencer_metrics& metrics() const { return path_.metrics; }

    // For durable::save and restore.
    void persist(auto& archive) {
        require_idle();
        archive.part("(sequencer)", "sequencer", [&] {
            path_.persist(archive);
            if (archive.restoring()) is_starting_ = !path_.has_begun();
        });
        for (std::size_t number = 0; const auto& each : path_.copy_tests) {
            archive.part(fmt::format("(duplicates {})", ++number), each->shape(), [&] { each->persist(archive); });
        }
        for (std::size_t number = 0; auto* const each : thinnings_) {
            archive.part(fmt::format("(thinning {})", ++number), "thin", [&] { each->persist(archive); });
        }
    }

private:
    friend runner<Events...>;

    detail::sampler make_sampler() const { return {*path_.keeper.options().clock, path_.keeper.options().time_every}; }

    void require_idle() const {
        if (busy_) [[unlikely]] {
            vigil::detail::raise<std::logic_error>(
                "vigil::live: a callback cannot use the sequencer that called it; push to the engine instead");
        }
    }

    VIGIL_INLINE void work(const auto& job) {
        require_idle();
        busy_ = true;
        // Not in the constructor, so that the handlers and the journal are there for it, and the target is restored.
        if (is_starting_) [[unlikely]]
            start();
        path_.errors.guard(job);
        busy_ = false;
        path_.errors.raise_any();
    }

    [[gnu::noinline]] void start() {
        is_starting_ = false;
        std::optional<timestamp> time = path_.keeper.options().start;
        if (time_of_target_) path_.errors.guard([&] { time = std::max(time, time_of_target_()); });
        if (time) path_.start_from(*time);
    }

    detail::event_path<Events...> path_;
    std::vector<detail::survivors<Events...>*> thinnings_;  // which are links in the path's output
    std::function<std::optional<timestamp>()> time_of_target_;
    bool is_starting_ = true;
    bool busy_ = false;
};

}  // namespace vigil::live
