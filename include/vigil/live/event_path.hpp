// The inside of a sequencer: what happens to an event between a source and the engine.
#pragma once

#include <vigil/live/outlet.hpp>
#include <vigil/live/reorder_buffer.hpp>
#include <vigil/live/strays.hpp>
#include <vigil/live/timekeeper.hpp>

#include <algorithm>
#include <cstdint>
#include <functional>
#include <memory>
#include <utility>
#include <vector>

namespace vigil::live::detail {

// Nothing here throws what the host's code does: that goes to `errors`.
template <class... Events>
class event_path {
public:
    using event = payload<Events...>;
    using letter = envelope<Events...>;

    sequencer_metrics metrics;
    error_sink errors{metrics.errors};
    stray_handlers strays;
    std::function<void(const gap&)> gap_handler;
    std::vector<std::function<bool(const event&)>> copy_tests;
    journal_slot<Events...> journal{errors};
    std::unique_ptr<receiver<Events...>> output;
    timekeeper keeper;

    explicit event_path(const sequencer_options& options)
        : keeper(options, metrics, [this](const gap& missing) {
              if (gap_handler) errors.guard([&] { gap_handler(missing); });
          }) {}

    source_state& open(const source_options& wanted) {
        source_state& source = keeper.open(wanted);
        held_.make_room_for(source.stream->index);
        return source;
    }

    // Starts the clock with no event to go by.
    void start_from(timestamp time) {
        advance_to(time);
        keeper.start_from(now_);
    }

    VIGIL_INLINE void take(source_state& from, letter& taken) {
        if (keeper.passes_as_usual(from, taken.mark.time)) [[likely]] {
            from.metrics->received.add();
            place(from, taken, true);
        } else {
            take_with_care(from, taken);
        }
        release_until(keeper.watermark());
    }

    void inject(event added) {
        injected_.push_back(std::move(added));
        if (now_ == long_ago && !keeper.has_open_sources()) start_from(keeper.options().clock->system());
        catch_up();
        if (now_ != long_ago) pass_on_injected();
    }

    // Leaves room for the sources that are behind, which must be heard before anything can leave.
    bool should_wait(const source_state& source) const {
        const std::size_t capacity = keeper.options().capacity;
        return held_.size() + keeper.in_doubt() >= capacity - capacity / 4 && keeper.is_in_front(source);
    }

    nanoseconds poll() {
        const timestamp deadline = advance_through(release_what_is_due());
        if (keeper.now() >= next_flush_) {
            next_flush_ = keeper.now() + std::chrono::milliseconds{100};
            journal.flush();
        }
        update_gauges();
        return keeper.plan_sleep(std::min(deadline, held_.oldest_time()));
    }

    void catch_up() {
        if (const timestamp safe = release_what_is_due(); safe > now_) advance_to(safe);
    }

    void finish() {
        keeper.close_doubts();
        take_verdicts();
        const timestamp reached = keeper.close_gaps();
        release_until(far_off);
        advance_through(reached);
        if (!injected_.empty()) start_from(keeper.options().clock->system());
        output->flush();
        journal.flush();
        update_gauges();
    }

private:
    struct held_event {
        instant pushed_at;
        event contents;
    };

    [[gnu::noinline]] void take_with_care(source_state& from, letter& taken) {
        const auto opinion = keeper.examine(from, taken.mark.time);
        if (opinion == timekeeper::opinion::doubtful) {
            keeper.doubt(from, taken.mark.time, taken.event.index() == 0, &doubted_.create(std::move(taken)));
        }
        take_verdicts();
        if (opinion == timekeeper::opinion::believed) place_slowly(from, taken, true);
        if (opinion == timekeeper::opinion::wild) refuse_as_wild(from, taken);
    }

    void take_verdicts() {
        while (const std::optional<verdict> next = keeper.next_verdict()) {
            letter& judged = *static_cast<letter*>(next->parcel);
            if (next->outcome == verdict::kind::wild) {
                refuse_as_wild(*next->from, judged);
            } else {
                place_slowly(*next->from, judged, next->outcome == verdict::kind::believed);
            }
            doubted_.destroy(judged);
        }
    }

    [[gnu::noinline]] void place_slowly(source_state& from, letter& taken, bool moves_source) {
        place(from, taken, moves_source);
    }

    VIGIL_INLINE void place(source_state& from, letter& taken, bool moves_source) {
        constexpr std::uint64_t after_unnumbered = std::uint64_t{1} << 47U;
        const auto [time, number] = taken.mark;
        stream_state& stream = *from.stream;
        auto standing = numbering::standing::newest;
        if (number != unnumbered)
            standing = stream.numbers.take(number, time, std::exchange(from.latest_number, number));

        const bool is_heartbeat = taken.event.index() == 0;
        if (is_heartbeat || standing == numbering::standing::copy || (!copy_tests.empty() && is_copy(taken.event))) {
            if (!is_heartbeat) from.metrics->duplicates.add();
            if (moves_source && time > from.newest) keeper.note(from, time);
            return;
        }
        if (moves_source) {
            if (standing == numbering::standing::newest) keeper.check_order(stream, time);
            keeper.note(from, time);
        }
        if (time < now_) [[unlikely]] {
            take_late(from, taken);
        } else if (held_.empty() && time <= keeper.watermark()) {
            release(taken.event, time, taken.pushed_at);
        } else {
            const std::uint64_t turn =
                number != unnumbered ? after_unnumbered | number : ++arrivals_ % after_unnumbered;
            held_.insert(stream.index, time, turn, taken.pushed_at, std::move(taken.event));
        }
    }

    bool is_copy(const event& taken) {
        bool found = false;
        errors.guard([&] { found = std::ranges::any_of(copy_tests, [&](const auto& test) { return test(taken); }); });
        return found;
    }

    [[gnu::noinline]] void take_late(source_state& from, const letter& taken) {
        from.metrics->late.add();
        metrics.lateness.record(now_ - taken.mark.time);
        if (keeper.options().take_late_as_now) return release(taken.event, now_, taken.pushed_at);
        with_event(taken.event, [&](const auto& late) {
            strays.report_late({{late, taken.mark.time, now_}, from.metrics->name}, errors);
        });
    }

    [[gnu::noinline]] void refuse_as_wild(source_state& from, const letter& taken) {
        from.metrics->wild.add();
        with_event(taken.event, [&](const auto& wild) {
            strays.report_wild({{wild, taken.mark.time, now_}, from.metrics->name}, errors);
        });
    }

    VIGIL_INLINE void release_until(timestamp limit) {
        for (; !held_.empty(); held_.pop([&](const held_event& oldest, timestamp time)
                                             VIGIL_INLINED { release(oldest.contents, time, oldest.pushed_at); })) {
            if (held_.oldest_time() <= limit) continue;
            if (held_.size() <= keeper.options().capacity) [[likely]]
                return;
            metrics.released_early.add();
        }
    }

    VIGIL_INLINE void release(const event& released, timestamp time, instant pushed_at) {
        if (std::exchange(now_, time) == long_ago) [[unlikely]]
            pass_on_injected();
        errors.guard([&] { output->push(released, time); });
        metrics.released.add();
        if (pushed_at != not_yet) [[unlikely]]
            metrics.latency.record(keeper.options().clock->steady() - pushed_at);
    }

    // Those that came before there was any time have waited for the first.
    [[gnu::noinline]] void pass_on_injected() {
        for (const event& each : injected_) errors.guard([&] { output->push(each, now_); });
        injected_.clear();
    }

    [[gnu::noinline]] timestamp release_what_is_due() {
        keeper.read_the_time();
        take_verdicts();
        const timestamp safe = keeper.safe_time();
        release_until(std::max(safe, keeper.watermark()));
        return safe;
    }

    // Goes no further than the last deadline, since whatever lies before the engine's time is late. Returns the next.
    timestamp advance_through(timestamp safe) {
        timestamp deadline = output->next_deadline();
        while (deadline <= safe) {
            advance_to(deadline);
            const timestamp next = output->next_deadline();
            deadline = next > deadline ? next : far_off;  // a target that is stuck must not hang its host
        }
        return deadline;
    }

    void advance_to(timestamp time) {
        now_ = std::max(now_, time);
        output->advance_to(now_);
        pass_on_injected();
    }

    void update_gauges() {
        metrics.held.set(held_.size());
        metrics.in_doubt.set(keeper.in_doubt());
    }

    reorder_buffer<held_event> held_;
    vigil::detail::object_pool<letter> doubted_;
    std::vector<event> injected_;
    timestamp now_ = long_ago;  // the engine's
    std::uint64_t arrivals_ = 0;
    instant next_flush_ = not_yet;
};

}  // namespace vigil::live::detail
