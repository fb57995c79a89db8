#include <vigil/live/timekeeper.hpp>

#include <vigil/live/reorder_buffer.hpp>

#include <fmt/format.h>

#include <stdexcept>
#include <string>
#include <tuple>
#include <utility>

namespace vigil::live::detail {
namespace {

using namespace std::chrono_literals;

// A pause is noticed only if it outlasts the sleep, so even an idle sequencer asks to be polled this often.
constexpr nanoseconds longest_idle_sleep = 250ms;
constexpr nanoseconds disorder_is_remembered = 10min;

void set_open(source_state& source) {
    if (!std::exchange(source.open, true)) ++source.stream->open_sources;
}

}  // namespace

timekeeper::timekeeper(const sequencer_options& options, sequencer_metrics& metrics,
                       std::function<void(const gap&)> report)
    : options_(checked(options)),
      metrics_(&metrics),
      report_(std::move(report)),
      now_(options_.clock->steady()),
      steps_(*options_.clock),
      pauses_(now_, longest_idle_sleep),
      feed_(options_, now_),
      doubts_(options_, feed_, steps_, pauses_, sources_) {
    metrics.grace.set(options_.grace);
}

source_state& timekeeper::open(const source_options& wanted) {
    const std::string name = wanted.name.empty() ? fmt::format("source {}", added_ + 1) : wanted.name;
    const auto refusal = [&](std::string_view problem) {
        return std::invalid_argument{fmt::format("vigil::live: cannot add source \"{}\": {}", name, problem)};
    };
    const nanoseconds disorder = checked_span(wanted.disorder, "disorder");
    source_state* source = find(name);
    const source_state* original = find(wanted.copy_of);
    if (original == nullptr && !wanted.copy_of.empty()) {
        throw refusal(fmt::format("there is no source \"{}\" for it to be a copy of", wanted.copy_of));
    }
    if (source == nullptr) {
        if (sources_.size() == most_runs) throw refusal("there are 65,536 already; reuse the names of closed ones");
        source = &add_source(name, original);
    } else if (source->open && source->is_added) {
        throw refusal("another that is open has this name");
    } else if (original != nullptr && original->stream != source->stream) {
        throw refusal(fmt::format("it was not a copy of \"{}\" before", wanted.copy_of));
    }
    set_open(*source);
    source->opened_awake = pauses_.awake(steady());
    if (!std::exchange(source->is_added, true)) ++added_;
    stream_state& stream = *source->stream;
    if (!std::exchange(stream.is_added, true)) stream.declared_disorder = {};
    stream.declared_disorder = std::max(stream.declared_disorder, disorder);
    stream.disorder = std::max(stream.disorder, disorder);
    return *source;
}

void timekeeper::close(source_state& source) {
    if (std::exchange(source.open, false)) --source.stream->open_sources;
}

bool timekeeper::is_in_front(const source_state& source) const {
    if (doubts_.is_ahead(source)) return !source.leap.discredited && source.in_doubt > 1 && feed_.has_begun();
    const instant recently = pauses_.awake(now_) - options_.hold;
    return std::ranges::any_of(sources_, [&](const source_state& other) {
        return other.open && !doubts_.is_ahead(other) && other.stream->progress() < source.stream->progress() &&
               (is_awaited(other) || other.opened_awake > recently || other.was_heard_after(recently));
    });
}

timekeeper::opinion timekeeper::examine(source_state& from, timestamp& stamp) {
    read_clocks();
    if (is_in_range(stamp)) stamp = corrected(from, stamp);
    ++from.received;
    if (!is_in_range(stamp)) return opinion::wild;
    if (!doubts_.believes(from, stamp)) return doubts_.may_wait(from, stamp, now_) ? opinion::doubtful : opinion::wild;

    if (doubts_.size() == 0 && from.newest != long_ago && !from.steps.is_deciding(now_)) {
        const nanoseconds behind = least_step + from.stream->disorder;
        from.usual_behind = static_cast<std::uint64_t>(behind.count());
        from.usual_width = static_cast<std::uint64_t>((behind + std::min(least_step, *options_.max_leap)).count());
    }
    return opinion::believed;
}

void timekeeper::doubt(source_state& from, timestamp time, bool is_heartbeat, void* parcel) {
    if (doubts_.size() == 0) look_twice_at_all();
    doubts_.add(from, time, is_heartbeat, parcel, now_);
}

void timekeeper::read_the_time() {
    read_clocks();
    if (pauses_.observe(now_)) metrics_->pauses.add();
    for (source_state& each : sources_) review(each);
    doubts_.review(now_);
}

timestamp timekeeper::safe_time() {
    backlog_from_ = far_off;
    for (const source_state& each : sources_) {
        if (!is_awaited(each)) continue;
        const timestamp reached = each.newest - each.stream->disorder;
        if (reached < backlog_from_) std::tie(backlog_from_, backlog_ends_) = std::pair{reached, each.awaited_until};
    }
    feed_.date_arrivals(now_, backlog_from_ == far_off && pauses_.counted() == now_);
    for (const auto& each : streams_) review(*each);
    const timestamp passed = std::min(watermark(), feed_.newest());
    is_out_of_step_ = streams_.size() > 1 || passed < feed_.newest();
    metrics_->grace.set(feed_.grace(is_out_of_step_));

    const timestamp waited_for = feed_.waited_for(pauses_.counted(), is_out_of_step_);
    return std::max(passed, std::min(waited_for, backlog_from_));
}

nanoseconds timekeeper::plan_sleep(timestamp next) {
    instant wake = doubts_.next_change(now_);
    for (const auto& each : streams_) {
        const std::optional<instant> opened = each->numbers.oldest_gap();
        if (!opened) continue;
        const bool may_be_in_backlog = each->numbers.complete_until() >= backlog_from_;
        wake = std::min(wake, std::max(*opened + options_.hold, may_be_in_backlog ? backlog_ends_ : not_yet));
    }
    if (next < far_off) {
        instant due = feed_.when_waited_for(next, is_out_of_step_);
        if (next > backlog_from_) due = std::max(due, backlog_ends_);
        // A pause that ends just when silence becomes long enough must not pass for sleep, so the last sleep is short.
        const nanoseconds last_sleep = std::max<nanoseconds>(options_.grace / 2, 1ms);
        wake = std::min(wake, next > feed_.newest() && due - last_sleep > now_ ? due - last_sleep : due);
    }
    if (pauses_.counted() != now_) wake = pauses_.respite_ends();
    const nanoseconds longest = std::clamp<nanoseconds>(options_.hold, longest_idle_sleep, 1s);
    wake = std::clamp(wake, now_, now_ + longest);
    pauses_.expect_by(wake);
    return wake - now_;
}

void timekeeper::close_doubts() {
    read_clocks();
    for (source_state& each : sources_) review(each);
    doubts_.close_all();
}

timestamp timekeeper::close_gaps() {
    for (const auto& each : streams_) {
        each->numbers.date_gaps(now_);
        while (each->numbers.oldest_gap()) each->numbers.give_up_oldest();
    }
    return feed_.newest();
}

void timekeeper::start_over() {
    for (source_state& each : sources_) {
        if (!each.is_added) close(each);
        each.metrics->received.add(0 - each.metrics->received.value());
        each = {.metrics = each.metrics,
                .stream = each.stream,
                .number = each.number,
                .run = each.run,
                .open = each.open,
                .is_added = each.is_added,
                .full_queues_by_poll = each.full_queues_by_poll};
    }
    for (; !sources_.empty() && !sources_.back().is_added; sources_.pop_back()) {
        if (streams_.back()->original == sources_.back().number) streams_.pop_back();
        metrics_->drop_last_source();
    }
    for (const auto& each : streams_) {
        each->numbers.clear();
        each->newest = long_ago;
        each->disorder = each->declared_disorder;
        each->was_disordered = false;
        each->disordered_at = not_yet;
    }
    halted_.reset();
    now_ = steady();
    steps_ = step_watch{*options_.clock};
    pauses_ = {now_, longest_idle_sleep};
    feed_ = {options_, now_};
    vigil::detail::remake(doubts_, options_, feed_, steps_, pauses_, sources_);
    is_out_of_step_ = false;
    backlog_from_ = far_off;
    backlog_ends_ = not_yet;
}

source_state* timekeeper::restore_source(const std::string& name, const source_state* original, bool is_open) {
    source_state* source = find(name);
    if (source == nullptr && sources_.size() == most_runs) return nullptr;
    if (source == nullptr) source = &add_source(name, original);
    if (original != nullptr ? source->stream != original->stream : source->stream->original != source->number) {
        return nullptr;
    }
    if (is_open && !source->is_added) set_open(*source);
    return source;
}

void timekeeper::date_openings() {
    for (source_state& each : sources_) each.opened_awake = pauses_.awake(steady());
}

void timekeeper::resume(instant reading) {
    const halt at = *std::exchange(halted_, std::nullopt);
    shift_ = at.steady - reading;
    steps_.forget_offset();
    if (is_in_range(at.system))
        feed_.skip(std::clamp<nanoseconds>(options_.clock->system() - at.system, 0ns, for_ever));
}

source_state& timekeeper::add_source(const std::string& name, const source_state* original) {
    source_state& added = sources_.emplace_back();
    added.metrics = metrics_->add_source(name);
    added.number = sources_.size() - 1;
    added.stream = original != nullptr ? original->stream : &add_stream(added);
    added.run = added.stream->index;
    return added;
}

source_state* timekeeper::find(std::string_view name) {
    const auto found = std::ranges::find_if(sources_, [&](const auto& each) { return each.metrics->name == name; });
    return found != sources_.end() ? &*found : nullptr;
}

stream_state& timekeeper::add_stream(source_state& original) {
    const auto report = [this, &counts = *original.metrics](std::uint64_t first, std::uint64_t last) {
        counts.gaps.add();
        counts.missing.add(last - first + 1);
        report_({counts.name, first, last});
    };
    return *streams_.emplace_back(
        std::make_unique<stream_state>(stream_state{streams_.size(), numbering{report}, original.number}));
}

void timekeeper::read_clocks() {
    const instant reading = options_.clock->steady();
    if (halted_) resume(reading);
    now_ = reading + shift_;
    if (steps_.observe(reading)) {
        metrics_->clock_steps.add();
        look_twice_at_all();
    }
    feed_.run_to(now_);
}

void timekeeper::look_twice_at_all() {
    for (source_state& each : sources_) each.usual_width = 0;
}

timestamp timekeeper::corrected(source_state& from, timestamp stamp) {
    if (options_.absorb_clock_steps && feed_.has_begun()) {
        const nanoseconds silence = from.has_spoken_since_poll() ? 0ns : now_ - from.heard_at;
        const timestamp expected = from.newest != long_ago ? from.newest + silence : feed_.estimate();
        from.steps.judge(stamp, expected, steps_.total(), now_);
    } else {
        from.steps.ignore(steps_.total());
    }
    return stamp - from.steps.correction();
}

void timekeeper::review(source_state& source) {
    const auto await_for = [&](nanoseconds span) {
        if (span > 0ns) source.awaited_until = std::max(source.awaited_until, now_ + span);
    };
    // A restored source that the host does not add again must not delay the others for ever.
    if (!source.is_added && pauses_.awake(now_) - source.opened_awake > options_.doubt) close(source);
    if (std::exchange(source.has_backlog, false)) await_for(1ns);
    if (source.has_spoken_since_poll()) {
        source.metrics->received.add(source.received - source.metrics->received.value());
        source.heard_at = now_;
        source.heard_awake = pauses_.awake(now_);
        // After a pause, a source that keeps delivering is working through what piled up meanwhile.
        await_for(std::min(pauses_.recent_pause(), options_.hold));
    }
    // So is one whose queue has been full, although that queue may be empty until its producer has woken.
    const std::uint64_t full_queues = source.metrics->queue_full.value();
    if (std::exchange(source.full_queues_by_poll, full_queues) != full_queues) await_for(options_.hold);
}

void timekeeper::review(stream_state& stream) {
    if (std::exchange(stream.was_disordered, false)) stream.disordered_at = now_;
    if (now_ - stream.disordered_at > disorder_is_remembered) stream.disorder = stream.declared_disorder;

    stream.numbers.date_gaps(now_);
    const auto is_overdue = [&](std::optional<instant> opened) {
        return opened && *opened + options_.hold <= pauses_.counted() &&
               stream.numbers.complete_until() < backlog_from_;
    };
    while (is_overdue(stream.numbers.oldest_gap())) stream.numbers.give_up_oldest();
}

bool timekeeper::is_awaited(const source_state& source) const {
    return source.open && source.awaited_until > pauses_.counted() && !doubts_.is_ahead(source);
}

}  // namespace vigil::live::detail
