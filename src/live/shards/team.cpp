#include "team.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <thread>
#include <vigil/live/pinning.hpp>

namespace vigil::live::detail {
namespace {

// With too few cores, a thread that spins only keeps the one that it waits for from running.
std::chrono::nanoseconds spin_for(const shard_options& options) {
    const std::size_t allowed = allowed_cores().size();
    const std::size_t cores = allowed != 0 ? allowed : std::thread::hardware_concurrency();
    return std::chrono::microseconds{options.shards <= cores || !options.cores.empty() ? 100 : 0};
}

using faults = std::multimap<position, error>;

// Each shard tests the same event for its own copy of a table, and screens the same broadcast.
bool repeats_another_shard(faults::const_iterator found, const faults& all) {
    const auto& [where, problem] = *found;
    if (problem.kind() != error_kind::condition_threw) return false;
    const auto first = std::find_if(all.lower_bound({where.at, where.part}), found, [&](const auto& earlier) {
        return std::string_view{earlier.second.what()} == found->second.what();
    });
    return first->first.lane != where.lane;
}

}  // namespace

crew::team::helper::~helper() {
    ask_to_stop();
    if (has_started) wait_for_end();
}

crew::team::team(const shard_options& options, const std::vector<part_profile>& parts, event_catalogue events,
                 bool& engaged)
    : shared(options, parts, std::move(events), engaged), places(parts.size()), shards_(options.shards) {
    shared.spin = spin_for(options);
    std::vector<std::size_t> by_stage(parts.size());
    std::iota(by_stage.begin(), by_stage.end(), 0);
    std::ranges::sort(by_stage, {}, [&](std::size_t part) { return std::pair{shared.plan.places[part].stage, part}; });
    for (const std::size_t part : by_stage) {
        const placement& planned = shared.plan.places[part];
        for (std::size_t i = 0; i < options.shards; ++i) {
            if (planned.shard.value_or(i) == i) places[part].push_back({&lane_at(i, planned.stage)});
        }
    }
    for (std::size_t i = 1; i < options.shards; ++i) {
        if (shards_[i].lanes.empty()) continue;
        helper& added = *helpers_.emplace_back(std::make_unique<helper>());
        added.start(options.cores.empty() ? std::nullopt : std::optional{options.cores[i - 1]},
                    [this, &added, i] { serve(added, shards_[i]); });
        added.has_started = true;
    }
}

lane& crew::team::lane_at(std::size_t shard, std::size_t stage) {
    std::vector<lane*>& own = shards_[shard].lanes;
    if (own.empty() || own.back()->stage() != stage) {
        shared.lanes.push_back(std::make_unique<lane>(shared, shards_[shard], stage));
        own.push_back(shared.lanes.back().get());
    }
    return *own.back();
}

// The next round of a busy feed comes sooner than a thread wakes.
void crew::team::wait(doorbell& bell, const auto& ready) const {
    if (shared.spin.count() == 0 || !bell.wait(waiting::spin, shared.spin, ready))
        bell.wait(shared.options.wait, ready);
}

void crew::team::serve(helper& self, shard& own) {
    for (std::uint64_t served = 0;; ++served) {
        wait(self.bell, [&] { return rounds_begun_.load() != served || self.is_stopping(); });
        if (self.is_stopping()) return;
        own.run_round(shared);
        if (--still_working_ == 0) round_over_.ring();
    }
}

void crew::team::run(std::span<const input> inputs) {
    for (const auto& each : shared.lanes) {
        if (each->core().unfinished) each->collect();
    }
    if (inputs.empty() && shared.emitted.empty()) return;

    shared.inputs = inputs;
    shared.in_round = shared.engaged = true;
    still_working_ = helpers_.size();
    ++rounds_begun_;
    for (const auto& each : helpers_) each->bell.ring();
    shards_.front().run_round(shared);
    wait(round_over_, [&] { return still_working_.load() == 0; });

    shared.in_round = shared.engaged = false;
    shared.first_tick = shared.last_tick();
    shared.emitted.clear();
}

std::vector<error> crew::team::take_errors() {
    faults found;
    for (const auto& each : shared.lanes) {
        for (lane::fault& fault : each->faults()) found.emplace(fault.where, std::move(fault.problem));
        each->faults().clear();
    }
    std::vector<error> errors;
    for (auto each = found.begin(); each != found.end(); ++each) {
        if (!repeats_another_shard(each, found)) errors.push_back(each->second);
    }
    return errors;
}

}  // namespace vigil::live::detail
