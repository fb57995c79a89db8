// A durable engine's dealings with its folder: keeper_state.cpp has the writing, and recover.cpp the reading.
#pragma once

#include <vigil/durable/keeper.hpp>

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>

#include "forked_job.hpp"
#include "replay.hpp"
#include "shelf.hpp"

namespace vigil::durable::detail {

class keeper::state {
public:
    state(keeper& front, folder& home, subject& engine);

    const folder_options& options;
    subject& detector;
    outbox& matches;
    const std::filesystem::path& path;

    source_position acknowledged;
    recovery_report report;
    std::chrono::nanoseconds commit_due = std::chrono::nanoseconds::max();  // on the coarse clock
    bool pushed_by_hand = false;
    bool write_failed = false;
    std::optional<error> stopped_by;
    core::fault_log faults;  // that the engine has thrown in this call

    // The engine has been flushed for all of these.
    void recover();
    bool commit();  // returns whether there was anything to commit
    void snapshot_if_due();
    void take_snapshot(bool in_background);
    void finish_snapshot(bool waits);
    void close();

    void notify(const std::string& notice) const;

private:
    class journal_file;

    void restore(const heritage& found);
    void restore_parts(const heritage& found, const restore_options& choices);
    void restore_and_warm(const heritage& found);
    void warm_up(const segment_head& until);
    void replay_from(const segment& each, std::uint64_t size, replay_counts& counts);

    bool take_changes_by_hand();
    void commit_by_snapshot();
    void acknowledge();
    void turn_segment(bool follows_change);
    void continue_segment(std::uint64_t size, std::uint64_t entries);
    void seal_and_sync(std::uint64_t next);
    void write_snapshot() const;

    keeper& front_;
    shelf shelf_;
    int lock_descriptor_;
    std::string schema_;
    segment_head head_;
    std::uint64_t written_ = 0;  // bytes of the segment
    std::uint64_t synced_ = 0;
    std::uint64_t committed_entries_ = 0;
    bool has_commits_ = false;                    // since the newest snapshot
    std::optional<std::uint64_t> snapshot_size_;  // once it has been looked up
    std::optional<forked_job> child_;
};

}  // namespace vigil::durable::detail
