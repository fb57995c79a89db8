#include <algorithm>
#include <stdexcept>
#include <utility>

#include "bookkeeping.hpp"
#include "keeper_state.hpp"

namespace vigil::durable::detail {

// No file is changed until the snapshot and the journal have been taken, so a refusal leaves the folder as it was.
void keeper::state::recover() {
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
    } else {
        static_cast<void>(parts_to_warm({}));  // a wrong name is better known now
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
    const segment& first = found.segments.front();
    restore_options choices = options.restore;
    report.warmed = parts_to_warm(found.base.parts());
    if (!report.warmed.empty()) warm_up(first.head);
    choices.leave_alone.insert(choices.leave_alone.end(), report.warmed.begin(), report.warmed.end());

    std::uint64_t segment_id = 0;
    report.parts = detector.restore(found.base, choices, segment_id);
    if (segment_id != first.head.id) refuse_storage(found.base.name(), "it is from another folder");
    std::erase(report.parts.kept, segment_part);

    matches.restore(first.notes.front().outbox, choices.renamed);
    for (const segment& each : found.segments) {
        for (const note& commit : std::span{each.notes}.subspan(1)) matches.recall(commit.outbox, choices.renamed);
    }

    matches.phase = phase::replaying;
    replay_counts counts;
    for (const segment& each : found.segments) replay_from(each, each.size, counts);
    report.replayed = counts.inputs;
    report.errors = counts.errors;
}

std::vector<std::string> keeper::state::parts_to_warm(std::vector<saved_part> saved) {
    if (options.warm_up.empty()) return {};
    for (saved_part& each : saved) {
        if (const auto found = options.restore.renamed.find(each.name); found != options.restore.renamed.end())
            each.name = found->second;
    }
    const std::vector<saved_part> present = detector.save(0).parts();
    std::vector<std::string> names;
    for (const std::string& name : options.warm_up) {
        const auto part = std::ranges::find(present, name, &saved_part::name);
        if (part == present.end())
            throw std::invalid_argument{
                fmt::format("vigil::durable: warm_up names \"{}\", which the engine lacks", name)};
        if (std::ranges::find(saved, *part) == saved.end()) names.push_back(name);
    }
    return names;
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
