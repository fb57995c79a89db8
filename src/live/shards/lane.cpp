// A lane's way through a round. Its waits for a turn are in turns.cpp.
#include "lane.hpp"

#include <algorithm>

#include "patience.hpp"

namespace vigil::live::detail {

void shard::run_round(commons& shared) {
    const position no_limit{{beyond_all}};
    for (lane* each : lanes) each->begin_round();
    for (patience waiter{shared, has_news};; waiter.pause()) {
        for (lane* each : lanes) {
            if (each->advance(no_limit)) waiter.renew();
        }
        if (std::ranges::all_of(lanes, &lane::has_finished)) break;
    }
    patience::announce(shared, has_news);
}

lane::lane(commons& shared, shard& home, std::size_t stage)
    : shared_(shared),
      home_(home),
      stage_(stage),
      number_(shared.lanes.size()),
      listeners_(shared.events.names.size() + 1) {
    core_.shard = this;
    core_.faults.set_handler([this](const error& problem) { faults_.push_back({here(), problem}); });
}

void lane::seat(std::size_t part, std::unique_ptr<core::any_runner> runner) {
    for (std::size_t type = 0; type < shared_.events.names.size(); ++type) {
        if (const auto handle = runner->handler_for(type)) listeners_[type].push_back({handle, runner.get(), part});
    }
    seats_.push_back({part, std::move(runner)});
    seats_.back().runner->on_join(core_);
}

void lane::set_clock(timestamp now) {
    core_.now = now;
    core_.quiet_until = next_tidy_ = core::dawn;
}

void lane::begin_round() {
    next_input_ = 0;
    unread_ = &shared_.emitted.start();
    finished_ = false;
}

// What escapes a part must not stop the lane, for which the others are waiting.
VIGIL_INLINE void lane::guard(const core::any_runner& runner, const auto& work) {
    core::attempt_to(work, [&] { core_.note_exception(error_kind::condition_threw, runner.name()); });
    if (core_.unfinished) [[unlikely]]
        collect();
}

bool lane::advance(const position& limit) {
    if (finished_) return false;
    const auto progress = [&] { return std::tuple{tick_, core_.now, serial_, next_seat_}; };
    const auto before = progress();
    while (!task_ || carry_on(limit)) {
        look_upstream();
        const emitted_log::entry* const heard = next_emitted();
        take_plain_inputs(std::min({horizon_.tick, limit.at.tick, heard != nullptr ? heard->at.tick + 1 : beyond_all}));

        const task next = choose_task();
        if (horizon_ < next.at) {
            show({horizon_, beyond_all});
            break;
        }
        if (next.at.tick == shared_.last_tick()) {
            tick_ = next.at.tick;
            show({next.at});
            finished_ = true;
            break;
        }
        begin(next);
    }
    return progress() != before;
}

void lane::look_upstream() {
    step slowest{beyond_all};
    for (const auto& other : shared_.lanes) {
        if (other->stage_ < stage_) slowest = std::min(slowest, other->beacon_.read().at);
    }
    horizon_ = std::max(horizon_, slowest);
}

const emitted_log::entry* lane::next_emitted() {
    const emitted_log::entry* next = nullptr;
    while ((next = unread_->load(std::memory_order_acquire)) != nullptr && listeners_[next->event.type].empty())
        unread_ = &next->next;
    return next;
}

// Most inputs are events with no deadline or emitted event before them.
void lane::take_plain_inputs(std::uint64_t until_tick) {
    const std::span<const input> inputs = shared_.inputs;
    std::size_t next = next_input_;
    has_emitted_ = false;
    for (std::uint64_t tick = shared_.tick_of(next); next < inputs.size() && tick < until_tick; tick += 2) {
        const input& given = inputs[next];
        if (given.time >= core_.quiet_until || given.kind != input_kind::event || has_emitted_) break;
        ++next;
        beacon_.reach(tick_ = tick);
        core_.now = given.time;
        for (const listener& each : listeners_[given.type]) {
            part_ = each.part;
            guard(*each.runner, [&] { each.handle(*each.runner, given.event, core_); });
        }
    }
    next_input_ = next;
}

lane::task lane::choose_task() {
    task chosen{{shared_.last_tick()}};
    if (next_input_ < shared_.inputs.size()) {
        const input& given = shared_.inputs[next_input_];
        const std::uint64_t tick = shared_.tick_of(next_input_);
        chosen = {{tick, given.time}, &given};
        const bool moves_clock = given.kind == input_kind::event || given.kind == input_kind::advance;
        if (moves_clock && given.time >= core_.quiet_until) {
            timestamp due = core_.now == core::dawn ? given.time : core::never;
            for (const seated_part& each : seats_) due = core::sooner(due, each.runner->next_due());
            if (due <= given.time && due != core::never) chosen = {{tick - 1, due}};
            core_.quiet_until = due;
        }
    }
    const emitted_log::entry* const heard = next_emitted();
    return heard != nullptr && heard->at < chosen.at ? task{heard->at, nullptr, heard} : chosen;
}

void lane::begin(const task& chosen) {
    task_ = chosen;
    next_seat_ = 0;
    tick_ = chosen.at.tick;
    core_.now = chosen.at.time;
    serial_ = chosen.at.emitted;
    if (chosen.given != nullptr) ++next_input_;
    if (chosen.emitted != nullptr) {
        unread_ = &chosen.emitted->next;
        core_.depth = chosen.emitted->held.depth();
        core_.origin = chosen.emitted->held.origin();
    }
    beacon_.reach(tick_);
}

// Returns whether the task is done. A part beyond the limit could want a turn that its own thread is keeping from it.
bool lane::carry_on(const position& limit) {
    for (; next_seat_ < seats_.size(); ++next_seat_) {
        core::any_runner& runner = *seats_[next_seat_].runner;
        part_ = seats_[next_seat_].part;
        if (const position next{task_->at, part_}; limit < next) return show(next), false;
        guard(runner, [&] { perform(runner); });
    }
    if (task_->given != nullptr && task_->given->kind == input_kind::advance && core_.now >= next_tidy_) {
        next_tidy_ = core::later_by(core_.now, core::tidy_interval);
        for (const seated_part& each : seats_) each.runner->tidy(core_.now);
    }
    task_.reset();
    serial_ = 0;
    core_.depth = 0;
    core_.origin = nullptr;
    return true;
}

void lane::perform(core::any_runner& runner) {
    const auto deliver = [&](const void* event, std::size_t type) {
        if (const auto handle = runner.handler_for(type)) handle(runner, event, core_);
    };
    if (task_->emitted != nullptr) return deliver(task_->emitted->event.address, task_->emitted->event.type);
    if (task_->given == nullptr) return runner.on_instant(core_);
    const input& given = *task_->given;
    if (given.kind == input_kind::event) deliver(given.event, given.type);
    if (given.kind == input_kind::load) runner.load(given.event, given.type, core_);
    if (given.kind == input_kind::end_instances) runner.end_instances(core_);
}

void lane::collect() {
    while (!core_.waiting.empty()) {
        core::parcel held = core_.waiting.take();
        const erased_event event = shared_.events.open(held);
        if (event.address == nullptr) continue;
        if (shared_.in_round && !shared_.plan.may_give[part_][event.type]) {
            const std::string_view type = shared_.events.names[event.type];
            core_.fail(error_kind::refused, shared_.plan.places[part_].part,
                       fmt::format("a {} that it pushed was not taken, since other shards may have gone past its time; "
                                   "give the engine this part as live::pushing<{}>(part), or emit the event",
                                   type, type));
            continue;
        }
        await_turn();
        shared_.emitted.add(std::move(held), event, tick_, core_.now);
        has_emitted_ = true;
    }
    core_.unfinished = false;
    core_.faults.hand_over();
}

}  // namespace vigil::live::detail
