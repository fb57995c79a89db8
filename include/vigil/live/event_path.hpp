// The inside of a sequencer: what happens to an event between a source and the engine.
#pragma once

#include <vigil/live/id_filter.hpp>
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
    std::vector<std::unique_ptr<copy_test<Events...>>> copy_tests;
    journal_slot<Events...> journal{errors};
    std::unique_ptr<receiver<Events...>> output;
    timekeeper keeper;

    explicit event_path(const sequencer_options& options)
        : keeper(options, metrics, [this](const gap& missing) {
              if (gap_handler) errors.guard([&] { gap_handler(missing); });
          }) {}

    source_state& open(const source_options& wanted) {
        source_state& source = keeper.open(wanted);
        held_.make_room_for(source.run);
        return source;
    }

    // Starts the clock with no event to go by.
    void start_from(timestamp time) {
        advance_to(time);
        keeper.start_from(now_);
    }

    // The input is an event, a heartbeat or a variant. It is moved or copied once, to wherever it must wait.
    template <class Input>
    VIGIL_INLINE void take(source_state& from, postmark mark, Input&& input) {
        if (keeper.passes_as_usual(from, mark.time)) [[likely]] {
            const bool is_dense = mark.time - from.newest < std::chrono::microseconds{100};
            ++from.received;
            if (mark.number != unnumbered || !copy_tests.empty() || is_heartbeat(input)) {
                sift(from, mark, to_payload<Events...>(std::forward<Input>(input)), true);
            } else {
                keeper.check_order(*from.stream, mark.time);
                keeper.note(from, mark.time);
                place(from, mark, next_turn(), std::forward<Input>(input));
            }
            if (held_.empty() || (is_dense && can_gather())) return;
        } else {
            take_with_care(from, {mark, to_payload<Events...>(std::forward<Input>(input))});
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

    // Whether there is anything that a start of the clock could make late.
    bool has_begun() const { return now_ != long_ago || !held_.empty(); }

    void persist(auto& archive) {
        if (archive.restoring()) start_over();
        const auto persist_letter = [&](void*& parcel, timestamp time) {
            letter restored{{time}, {}};
            letter& described = archive.restoring() ? restored : *static_cast<letter*>(parcel);
            archive(described.mark.number);
            persist_payload(archive, described.event);
            if (archive.restoring()) parcel = &doubted_.create(std::move(restored));
        };
        const std::vector<source_state*> sources = keeper.persist(
            archive, persist_letter, [&](void* parcel) { doubted_.destroy(*static_cast<letter*>(parcel)); });
        archive.common(now_, arrivals_, taken_since_poll_);
        persist_held(archive, sources);
        persist_payloads(archive, injected_, [&](event&& restored) { injected_.push_back(std::move(restored)); });
        if (archive.restoring()) update_gauges();
    }

private:
    struct held_event {
        instant pushed_at;
        event contents;
    };

    void start_over() {
        held_.pop_until(far_off, [](const held_event&, timestamp) {});
        injected_.clear();
        now_ = long_ago;
        arrivals_ = taken_since_poll_ = 0;
        next_flush_ = not_yet;
    }

    void persist_held(auto& archive, const std::vector<source_state*>& sources) {
        const auto describe = [&](std::size_t original, timestamp time, std::uint64_t turn, held_event& held) {
            const source_state& from = timekeeper::persist_row_of_source(archive, original, sources);
            persist_stamp(archive, time);
            archive(turn);
            persist_payload(archive, held.contents);
            if (archive.restoring()) held_.insert(from.run, time, turn, [&] { return std::move(held); });
        };
        for (const source_state* each : sources) held_.make_room_for(each->run);
        archive.list(
            true,
            [&] {
                held_.for_each([&](std::size_t run, timestamp time, std::uint64_t turn, held_event& held) {
                    archive.row({}, [&] { describe(keeper.original_of(run), time, turn, held); });
                });
            },
            [&] {
                held_event restored{not_yet, {}};
                describe(0, {}, 0, restored);
            });
    }

    [[gnu::noinline]] void take_with_care(source_state& from, letter taken) {
        const auto opinion = keeper.examine(from, taken.mark.time);
        if (opinion == timekeeper::opinion::doubtful) {
            letter& kept = doubted_.create(std::move(taken));
            keeper.doubt(from, kept.mark.time, is_heartbeat(kept.event), &kept);
            return take_verdicts();
        }
        take_verdicts();
        if (opinion == timekeeper::opinion::wild) return refuse_as_wild(from, taken);
        sift(from, taken.mark, std::move(taken.event), true);
    }

    void take_verdicts() {
        while (const std::optional<verdict> next = keeper.next_verdict()) {
            letter& judged = *static_cast<letter*>(next->parcel);
            if (next->outcome == verdict::kind::wild) {
                refuse_as_wild(*next->from, judged);
            } else {
                sift(*next->from, judged.mark, std::move(judged.event), next->outcome == verdict::kind::believed);
            }
            doubted_.destroy(judged);
        }
    }

    // Whether an event frees others cannot be predicted, and a wrong guess costs as much as all the rest. So in a burst
    // the question is asked once for many events, and by the poll that ends it.
    VIGIL_INLINE bool can_gather() {
        constexpr std::uint64_t shortest_burst = 16;
        constexpr std::uint64_t most_gathered = 64;
        ++taken_since_poll_;
        return taken_since_poll_ > shortest_burst && taken_since_poll_ % most_gathered != 0 &&
               held_.size() <= keeper.options().capacity;
    }

    // Places the event unless it is a copy or a heartbeat, which only show how far their source has got.
    [[gnu::noinline]] void sift(source_state& from, postmark mark, event&& taken, bool moves_source) {
        const bool is_numbered = mark.number != unnumbered;
        const auto standing = is_numbered ? from.stream->numbers.take(mark.number, mark.time,
                                                                      std::exchange(from.latest_number, mark.number))
                                          : numbering::standing::newest;
        if (is_heartbeat(taken) || standing == numbering::standing::copy || is_copy(taken)) {
            if (!is_heartbeat(taken)) from.metrics->duplicates.add();
            if (moves_source && mark.time > from.newest) keeper.note(from, mark.time);
            return;
        }
        if (moves_source && standing == numbering::standing::newest) keeper.check_order(*from.stream, mark.time);
        if (moves_source) keeper.note(from, mark.time);
        place(from, mark, is_numbered ? after_unnumbered | mark.number : next_turn(), std::move(taken));
    }

    // Events of one stamp leave in order of arrival, and then those with numbers in order of number.
    static constexpr std::uint64_t after_unnumbered = std::uint64_t{1} << 47U;
    std::uint64_t next_turn() { return ++arrivals_ % after_unnumbered; }

    template <class Input>
    VIGIL_INLINE void place(source_state& from, postmark mark, std::uint64_t turn, Input&& input) {
        const auto contents = [&]() VIGIL_INLINED { return to_payload<Events...>(std::forward<Input>(input)); };
        if (mark.time < now_) [[unlikely]]
            return take_late(from, mark, contents());
        if (held_.empty() && mark.time <= keeper.watermark()) return release(contents(), mark.time, mark.pushed_at);
        held_.insert(from.run, mark.time, turn, [&]() VIGIL_INLINED { return held_event{mark.pushed_at, contents()}; });
    }

    bool is_copy(const event& taken) {
        bool found = false;
        errors.guard(
            [&] { found = std::ranges::any_of(copy_tests, [&](const auto& test) { return test->is_copy(taken); }); });
        return found;
    }

    [[gnu::noinline]] void take_late(source_state& from, postmark mark, const event& taken) {
        from.metrics->late.add();
        metrics.lateness.record(now_ - mark.time);
        if (keeper.options().take_late_as_now) return release(taken, now_, mark.pushed_at);
        with_event(taken, [&](const auto& refused) {
            strays.report_late({{refused, mark.time, now_}, from.metrics->name}, errors);
        });
    }

    [[gnu::noinline]] void refuse_as_wild(source_state& from, const letter& taken) {
        from.metrics->wild.add();
        with_event(taken.event, [&](const auto& refused) {
            strays.report_wild({{refused, taken.mark.time, now_}, from.metrics->name}, errors);
        });
    }

    [[gnu::noinline]] void release_until(timestamp limit) {
        const auto pass_on = [this](const held_event& oldest, timestamp time)
                                 VIGIL_INLINED { release(oldest.contents, time, oldest.pushed_at); };
        held_.pop_until(limit, pass_on);
        for (; held_.size() > keeper.options().capacity; metrics.released_early.add()) held_.pop(pass_on);
    }

    VIGIL_INLINE void release(const event& released, timestamp time, instant pushed_at) {
        if (std::exchange(now_, time) == long_ago) [[unlikely]]
            pass_on_injected();
        output->push(released, time);
        metrics.released.add();
        if (pushed_at != not_yet) [[unlikely]]
            metrics.latency.record(keeper.options().clock->steady() - pushed_at);
    }

    // Those that came before there was any time have waited for the first.
    [[gnu::noinline]] void pass_on_injected() {
        for (const event& each : injected_) output->push(each, now_);
        injected_.clear();
    }

    [[gnu::noinline]] timestamp release_what_is_due() {
        taken_since_poll_ = 0;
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
    std::uint64_t taken_since_poll_ = 0;
    instant next_flush_ = not_yet;
};

}  // namespace vigil::live::detail
