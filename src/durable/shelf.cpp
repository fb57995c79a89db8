#include "shelf.hpp"

#include <algorithm>
#include <charconv>
#include <iterator>
#include <utility>

#include "bookkeeping.hpp"

namespace vigil::durable::detail {
namespace {

constexpr std::string_view file_prefix = "vigil-";

}  // namespace

std::filesystem::path shelf::snapshot_path(std::uint64_t generation) const {
    return folder_ / fmt::format("{}{:010}.snapshot", file_prefix, generation);
}

std::filesystem::path shelf::segment_path(std::uint64_t generation) const {
    return folder_ / fmt::format("{}{:010}.journal", file_prefix, generation);
}

// A file of any other name is the host's, and is never touched.
stock shelf::take_stock() const {
    stock held;
    for (const std::string& listed : files.list(folder_)) {
        std::string_view name = listed;
        if (!name.starts_with(file_prefix)) continue;
        const bool is_partial = name.ends_with(file_system::partial_suffix);
        if (is_partial) name.remove_suffix(file_system::partial_suffix.size());

        std::uint64_t generation = 0;
        std::from_chars(listed.data() + file_prefix.size(), listed.data() + listed.size(), generation);
        const bool is_snapshot = snapshot_path(generation).native().ends_with(name);
        if (!is_snapshot && !segment_path(generation).native().ends_with(name)) continue;
        if (is_partial) {
            held.partial.push_back(folder_ / listed);
        } else {
            (is_snapshot ? held.snapshots : held.segments).insert(generation);
        }
    }
    return held;
}

segment shelf::read(std::uint64_t generation, const stock& held) const {
    const std::filesystem::path path = segment_path(generation);
    if (!held.segments.contains(generation)) refuse_storage(path, "it is missing, and recovery needs it");
    segment found = read_segment(files, path);
    if (found.head.generation != generation) refuse_storage(path, "it has been renamed");
    return found;
}

std::optional<heritage> shelf::survey(const notifier& notify) const {
    const stock held = take_stock();
    // The making of the folder may have been cut short.
    if (held.snapshots.empty() &&
        (held.segments.empty() || (held.segments == std::set<std::uint64_t>{1} && !read(1, held).is_used())))
        return std::nullopt;

    for (auto each = held.snapshots.rbegin(); each != held.snapshots.rend(); ++each) {
        const std::filesystem::path path = snapshot_path(*each);
        try {
            return heritage{snapshot::from_bytes(files.read(path, 0, file_system::all), path.string()),
                            segments_from(*each, held), held};
        } catch (const snapshot_error& problem) {
            if (problem.kind() == refusal::newer) throw;
            notify(fmt::format("{}; looking for an earlier one", problem.what()));
        }
    }
    refuse_storage(folder_, "it has no snapshot that can be read");
}

std::vector<segment> shelf::segments_from(std::uint64_t generation, const stock& held) const {
    const auto has_snapshot_from = [&](std::uint64_t first) { return *held.snapshots.rbegin() >= first; };
    std::vector<segment> chain{read(generation, held)};
    while (chain.back().next != 0) {
        segment following = read(generation + 1, held);
        const std::filesystem::path path = segment_path(generation + 1);
        if (following.head.id != chain.back().next) refuse_storage(path, "it is from another folder");
        // The turn to it was not finished, so whatever was sealed with that turn has not been acknowledged.
        if (!following.is_used() && !has_snapshot_from(generation + 1)) break;
        if (following.head.follows_change) {
            refuse_storage(snapshot_path(generation + 1),
                           "it is damaged or missing, and holds changes that are in no journal");
        }
        chain.push_back(std::move(following));
        ++generation;
    }

    const auto is_used = [&](std::uint64_t later) { return read(later, held).is_used(); };
    if (has_snapshot_from(generation + 1) ||
        std::any_of(held.segments.upper_bound(generation), held.segments.end(), is_used))
        refuse_storage(segment_path(generation), "its end is damaged or missing, for later files follow it");
    return chain;
}

std::vector<segment> shelf::segments_before(const segment_head& later) const {
    const stock held = take_stock();
    std::vector<segment> run;
    for (segment_head head = later; held.segments.contains(head.generation - 1); head = run.back().head) {
        segment& earlier = run.emplace_back(read(head.generation - 1, held));
        if (earlier.next != head.id)
            refuse_storage(segment_path(earlier.head.generation), "its end is damaged, or it is from another folder");
        earlier.notes = {};
    }
    std::ranges::reverse(run);
    return run;
}

// After a failed sync, the system may hold bytes in memory that it will never write. So they are written anew.
void shelf::repair(const heritage& found) const {
    const stock& held = found.held;
    for (const std::filesystem::path& each : held.partial) files.remove(each);

    const segment& last = found.segments.back();
    const std::filesystem::path path = segment_path(last.head.generation);
    files.replace(path, files.read(path, 0, last.size));

    for (const std::uint64_t each : held.segments) {
        if (each > last.head.generation) files.remove(segment_path(each));
    }
    for (const std::uint64_t each : held.snapshots) {
        if (each > found.segments.front().head.generation) files.remove(snapshot_path(each));
    }
}

void shelf::prune(timestamp now, std::chrono::nanoseconds reach) const {
    const stock held = take_stock();
    if (held.snapshots.size() < 2) return;
    const auto spare = std::prev(held.snapshots.end(), 2);
    std::for_each(held.snapshots.begin(), spare, [&](std::uint64_t each) { files.remove(snapshot_path(each)); });

    const auto reaches_back = [&](std::uint64_t each) {
        if (reach <= reach.zero()) return true;
        const timestamp start = read_head(files, segment_path(each)).start;
        return start != vigil::detail::dawn && vigil::detail::later_by(start, reach) < now;
    };
    const auto oldest_kept =
        std::find_if(std::reverse_iterator{held.segments.upper_bound(*spare)}, held.segments.rend(), reaches_back);
    if (oldest_kept == held.segments.rend()) return;
    for (const std::uint64_t each : held.segments) {
        if (each < *oldest_kept) files.remove(segment_path(each));
    }
}

}  // namespace vigil::durable::detail
