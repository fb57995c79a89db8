// The files of a folder. A generation is a snapshot, and the segment of the journal that follows it.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "segment.hpp"

namespace vigil::durable::detail {

// The generations that a folder has files of.
struct stock {
    std::set<std::uint64_t> snapshots;
    std::set<std::uint64_t> segments;
    std::vector<std::filesystem::path> partial;
};

// What a recovery starts from.
struct heritage {
    snapshot base;
    std::vector<segment> segments;  // from the base's on; the last is to be continued
    stock held;
};

class shelf {
public:
    using notifier = std::function<void(const std::string&)>;

    shelf(file_system& disk, std::filesystem::path folder) : files(disk), folder_(std::move(folder)) {}

    file_system& files;

    [[nodiscard]] std::filesystem::path snapshot_path(std::uint64_t generation) const;
    [[nodiscard]] std::filesystem::path segment_path(std::uint64_t generation) const;

    // Nothing for a new folder. It changes no file, and throws if acknowledged inputs are missing.
    [[nodiscard]] std::optional<heritage> survey(const notifier& notify) const;

    // The unbroken run of segments that ends where this one starts, oldest first.
    [[nodiscard]] std::vector<segment> segments_before(const segment_head& later) const;

    // Removes what a crash has left unfinished, and makes sure that what was read is on the disk.
    void repair(const heritage& found) const;

    // Keeps two snapshots, and the journal from the older or from `reach` before `now`, whichever is earlier.
    void prune(timestamp now, std::chrono::nanoseconds reach) const;

private:
    [[nodiscard]] stock take_stock() const;
    [[nodiscard]] segment read(std::uint64_t generation, const stock& held) const;
    [[nodiscard]] std::vector<segment> segments_from(std::uint64_t generation, const stock& held) const;

    std::filesystem::path folder_;
};

}  // namespace vigil::durable::detail
