#include <algorithm>
#include <iterator>
#include <stdexcept>
#include <vigil/core/recovery_point.hpp>

#include "bookkeeping.hpp"
#include "keeper_state.hpp"
#include "random_id.hpp"

namespace vigil::durable::detail {
namespace {

// As a rule is in its stack or scenario.
bool is_or_holds(const std::string& outer, const std::string& inner) {
    return inner == outer || inner.starts_with(outer + '/');
}

// A scenario that has no instance yet lists no rules.
void require_parts(const std::vector<std::string>& names, const std::vector<saved_part>& present) {
    for (const std::string& name : names) {
        const auto fits = [&](const saved_part& part) {
            return is_or_holds(name, part.name) || is_or_holds(part.name, name);
        };
        if (std::ranges::none_of(present, fits))
            throw std::invalid_argument{
                fmt::format("vigil::durable: warm_up names \"{}\", which the engine lacks", name)};
    }
}

}  // namespace

// No file is changed until the snapshot and the journal have been taken, so a refusal leaves the folder as it was.
void keeper::state::recover() {
    if (!options.warm_up.empty()) require_parts(options.warm_up, detector.save(0).parts());
    const std::optional<heritage> found = shelf_.survey([&](const std::string& notice) { notify(notice); });
    report.is_new = !found;
    if (found) {
        restore(*found);
        shelf_.repair(*found);
        const segment& last = found->segments.back();
        head_ = last.head;
        has_commits_ = last.notes.size() > 1;
        acknowledged = front_.taken_ = last.notes.back().source;
        continue_segment(last.size, last.entries);
    }

    matches.phase = phase::running;
    for (const std::string& name : matches.resume())
        notify(fmt::format("the output \"{}\" was not added, so its last matches are kept until it is", name));

    take_changes_by_hand();
    const restore_report& parts = report.parts;
    if (!found || !parts.added.empty() || !parts.emptied.empty() || !parts.removed.empty() || !report.warmed.empty() ||
        !options.restore.renamed.empty() || !options.restore.leave_alone.empty())
        return commit_by_snapshot();

    commit();  // changed thresholds may have found more
    const bool lacks_spare = found->segments.size() > 1 || head_.follows_change;
    if (lacks_spare) take_snapshot(true);
}

void keeper::state::restore(const heritage& found) {
    options.warm_up.empty() ? restore_parts(found, options.restore) : restore_and_warm(found);

    matches.restore(found.segments.front().notes.front().outbox, options.restore.renamed);
    for (const segment& each : found.segments) {
        for (const note& commit : std::span{each.notes}.subspan(1))
            matches.recall(commit.outbox, options.restore.renamed);
    }

    const core::recovery_point point{found.segments.front().head.start, random_id()};
    for (core::engine_core* each : detector.cores) core::recovery_point::of(*each) = point;

    matches.phase = phase::replaying;
    replay_counts counts;
    for (const segment& each : found.segments) replay_from(each, each.size, counts);
    report.replayed = counts.inputs;
    report.errors = counts.errors;
}

void keeper::state::restore_parts(const heritage& found, const restore_options& choices) {
    std::uint64_t segment_id = 0;
    report.parts = detector.restore(found.base, choices, segment_id);
    if (segment_id != found.segments.front().head.id) refuse_storage(found.base.name(), "it is from another folder");
    std::erase(report.parts.kept, segment_part);
}

// Only a restore can tell which parts have no state to keep. It stands if there are none.
void keeper::state::restore_and_warm(const heritage& found) {
    const snapshot blank = detector.save(0);
    std::vector<std::string> notices;
    restore_options trial = options.restore;
    trial.start_empty.insert(trial.start_empty.end(), options.warm_up.begin(), options.warm_up.end());
    trial.notify = [&](const std::string& notice) { notices.push_back(notice); };
    restore_parts(found, trial);

    for (const auto* const names : {&report.parts.added, &report.parts.emptied}) {
        std::ranges::copy_if(*names, std::back_inserter(report.warmed), [&](const std::string& name) {
            return std::ranges::any_of(options.warm_up, [&](const auto& asked) { return is_or_holds(asked, name); });
        });
    }
    if (report.warmed.empty()) {
        for (const std::string& notice : notices) notify(notice);
        return;
    }

    std::uint64_t no_segment = 0;
    detector.restore(blank, {.notify = trial.notify}, no_segment);
    warm_up(found.segments.front().head);
    restore_options choices = options.restore;
    choices.leave_alone.insert(choices.leave_alone.end(), report.warmed.begin(), report.warmed.end());
    restore_parts(found, choices);
}

// All the parts run, for the sake of what they emit. The snapshot then replaces the state of all but the warmed.
void keeper::state::warm_up(const segment_head& until) {
    const std::vector<segment> earlier = shelf_.segments_before(until);
    if (const segment_head& oldest = earlier.empty() ? until : earlier.front().head; oldest.generation != 1)
        report.warmed_since = oldest.start;

    const auto mute = [&](bool is_muted) {
        for (core::engine_core* each : detector.cores) each->muted = is_muted;
    };
    matches.phase = phase::warming;
    mute(true);
    try {
        replay_counts ignored;
        for (const segment& each : earlier) replay_from(each, each.sealed_size, ignored);
        core::quietly([&] { detector.advance_to(until.start); });
    } catch (...) {
        mute(false);
        throw;
    }
    mute(false);
}

void keeper::state::replay_from(const segment& each, std::uint64_t size, replay_counts& counts) {
    const std::filesystem::path file = shelf_.segment_path(each.head.generation);
    // What was late then must be late now. Only a warm-up starts from an earlier time.
    if (each.head.start > front_.now()) core::quietly([&] { detector.advance_to(each.head.start); });
    replay(record::source::text(shelf_.files.read(file, 0, size), file.string()), detector, options.journal, counts);
}

}  // namespace vigil::durable::detail
