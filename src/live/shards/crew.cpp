#include <cstdio>
#include <stdexcept>
#include <vigil/live/shards/crew.hpp>

#include "team.hpp"

namespace vigil::live::detail {
namespace {

std::size_t checked_batch(const shard_options& options) {
    constexpr std::size_t most_shards = 256;
    constexpr std::size_t largest_batch = std::size_t{1} << 20U;
    const auto require = [](bool valid, const std::string& problem) {
        if (!valid) throw std::invalid_argument{"vigil::live: " + problem};
    };
    require(options.shards >= 1 && options.shards <= most_shards,
            fmt::format("shards must be from 1 to {}", most_shards));
    require(options.batch >= 1 && options.batch <= largest_batch,
            fmt::format("batch must be from 1 to {}", largest_batch));
    require(options.cores.empty() || options.cores.size() == options.shards - 1,
            "cores must name one for each shard but the first, which is the calling thread");
    return options.batch;
}

}  // namespace

crew::crew(const shard_options& options, const std::vector<part_profile>& parts, event_catalogue events,
           std::function<void()> release)
    : batch_(checked_batch(options)),
      inputs_(batch_),
      release_(std::move(release)),
      team_(std::make_unique<team>(options, parts, std::move(events), engaged_)) {
    for (const auto& each : team_->shared.lanes) {
        each->core().finish = [this] {
            if (!engaged_) flush();
        };
    }
}

crew::~crew() {
    core::attempt_to([&] { flush(); },
                     [] { std::fprintf(stderr, "vigil::live: %s\n", core::current_exception_text().c_str()); });
}

const std::vector<placement>& crew::placements() const { return team_->shared.plan.places; }
std::size_t crew::shares_of(std::size_t part) const { return team_->places[part].size(); }

void crew::seat(std::size_t part, std::size_t index, std::unique_ptr<core::any_runner> runner) {
    team::place& taken = team_->places[part][index];
    taken.runner = runner.get();
    taken.on->seat(part, std::move(runner));
}

core::engine_core& crew::core_of_callback() const {
    lane* const acting = lane::acting();
    if (acting == nullptr || !acting->belongs_to(team_->shared))
        throw error{error_kind::refused, {}, "a sharded engine is at work, so only its own callbacks may call it"};
    return acting->core();
}

void crew::refuse_in_callback(std::string_view method) const {
    if (!engaged_) return;
    throw error{error_kind::refused, core_of_callback().acting_rule(),
                fmt::format("{} cannot be called from a callback of a sharded engine, whose shards are at different "
                            "times",
                            method)};
}

void crew::run() {
    team_->run({inputs_.data(), gathered_});
    if (std::exchange(gathered_, 0) != 0) release_();
    for (error& problem : team_->take_errors()) desk.faults.add(std::move(problem));
    desk.faults.hand_over();
    desk.unfinished = desk.faults.needs_raising();
}

void crew::flush() {
    refuse_in_callback("flush");
    do {
        run();
    } while (gathered_ != 0);  // the error handler may have pushed
    desk.unfinished = false;
    desk.faults.raise_any();
}

void crew::advance_to(timestamp time) {
    refuse_in_callback("advance_to");
    if (time > desk.now) gather(desk.now = time, {}, input_kind::advance);
    flush();
}

void crew::end_instances() {
    refuse_in_callback("end_instances");
    gather(desk.now, {}, input_kind::end_instances);
    flush();
}

crew::seated crew::visit(std::size_t part, std::size_t index) {
    const team::place& found = team_->places[part][index];
    if (!engaged_) {
        if (gathered_ != 0) run();
    } else if (const std::string_view caller = core_of_callback().acting_rule();
               team_->shared.in_round ? !team_->shared.plan.together[lane::acting()->part_in_hand()][part]
                                      : found.on != lane::acting()) {
        throw error{error_kind::refused, caller,
                    fmt::format("a callback cannot reach into \"{}\", which may be at work on another shard; emit an "
                                "event for it instead",
                                placements()[part].part)};
    }
    return {*found.runner, found.on->core()};
}

void crew::settle(std::string_view method) {
    refuse_in_callback(method);
    while (gathered_ != 0) run();
}

void crew::set_clocks() {
    desk.quiet_until = core::dawn;
    for (const auto& each : team_->shared.lanes) each->set_clock(desk.now);
}

void crew::discard_faults() {
    for (const auto& each : team_->shared.lanes) each->core().faults.discard();
}

void crew::survey(std::string_view method, const std::function<void(std::size_t, const seated&)>& visitor) {
    settle(method);
    for (std::size_t part = 0; part < team_->places.size(); ++part) {
        for (const team::place& each : team_->places[part]) visitor(part, {*each.runner, each.on->core()});
    }
}

std::optional<timestamp> crew::next_deadline() {
    timestamp due = core::never;
    survey("next_deadline", [&](std::size_t, const seated& each) { due = core::sooner(due, each.runner.next_due()); });
    return core::if_ever(due);
}

std::size_t crew::pending_attempts() {
    std::size_t total = 0;
    survey("pending_attempts", [&](std::size_t, const seated& each) { total += each.runner.pending(desk.now); });
    return total;
}

std::size_t crew::live_keys() {
    std::size_t total = 0;
    survey("live_keys", [&](std::size_t, const seated& each) {
        each.runner.tidy(desk.now);
        total += each.runner.keys(desk.now);
    });
    return total;
}

// A part that is spread has one line on each shard.
std::vector<rule_statistics> crew::statistics() {
    std::vector<rule_statistics> list;
    std::optional<std::size_t> listed;
    survey("statistics", [&](std::size_t part, const seated& each) {
        each.runner.tidy(desk.now);
        each.runner.list_statistics(desk.now, list);
        if (std::exchange(listed, part) != part) return;
        rule_statistics& total = list.end()[-2];
        total.add_counts(list.back());
        total.live_keys += list.back().live_keys;
        list.pop_back();
    });
    return list;
}

std::vector<pending_attempt> crew::progress() {
    std::vector<pending_attempt> list;
    survey("progress", [&](std::size_t, const seated& each) { each.runner.list_pending(each.core, list); });
    return list;
}

}  // namespace vigil::live::detail
