// How a durable engine keeps its folder, and what it found there.
#pragma once

#include <vigil/core/time.hpp>
#include <vigil/durable/file_system.hpp>
#include <vigil/durable/save.hpp>
#include <vigil/record/journal/entries.hpp>

#include <boost/describe/class.hpp>

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace vigil::durable {

struct folder_options {
    // A call commits if this much real time has passed since the last commit. With none, only commit() does.
    std::optional<std::chrono::nanoseconds> commit_every = std::chrono::milliseconds{10};
    // Of journal between snapshots, or as many as the last snapshot has, if that is more.
    std::uint64_t snapshot_bytes = std::uint64_t{64} << 20U;
    // The journal is kept for at least this much of the engine's time.
    std::chrono::nanoseconds reach{};
    // Parts that learn their state from the kept journal if they are new, or if their shape has changed.
    std::vector<std::string> warm_up{};
    restore_options restore{};
    record::journal_options journal{};
    // Whether a child process writes snapshots, while the engine goes on.
    bool forks = true;
    std::chrono::seconds fork_patience{300};
    // With a folder that is in use, perhaps by a process that is dying.
    std::chrono::milliseconds lock_patience{5000};
    file_system* files = &file_system::real();
};

// Where the host's source goes on after an input, in the host's own terms. The text is copied.
struct resume_at {
    explicit resume_at(std::uint64_t place, std::string_view words = {}) : number(place), text(words) {}
    explicit resume_at(std::string_view words) : text(words) {}

    std::uint64_t number = 0;
    std::string_view text;
};

struct source_position {
    std::uint64_t events = 0;  // pushed or loaded by the host since the folder was made, refused ones included
    std::uint64_t number = 0;  // of the latest resume_at
    std::string text{};

    bool operator==(const source_position&) const = default;

    BOOST_DESCRIBE_CLASS(source_position, (), (events, number, text), (), ())
};

struct recovery_report {
    bool is_new = false;  // the folder held nothing
    restore_report parts{};
    std::uint64_t replayed = 0;  // inputs after the snapshot
    std::uint64_t errors = 0;    // that the replay threw, and that were not passed on
    std::vector<std::string> warmed{};
    std::optional<timestamp> warmed_since{};  // nothing if they saw every input that the folder ever had
};

}  // namespace vigil::durable
