// Where a durable engine's matches go, each exactly once.
#pragma once

#include <vigil/durable/file_system.hpp>
#include <vigil/durable/match_id.hpp>

#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <string_view>

namespace vigil::durable {

// Its texts last for the call.
struct match_record {
    std::uint64_t number;  // an output's matches are numbered 1, 2, 3 and so on, with no gap
    match_id id;
    std::string_view rule;
    std::string_view json;
};

// An output as it was at one of its syncs.
struct checkpoint {
    std::uint64_t matches = 0;
    std::uint64_t bookmark = 0;  // what sync() returned
};

// It is called on the thread that calls the engine. Whatever it throws stops the engine.
class output {
public:
    virtual ~output() = default;

    // Called first. Returns the number of the last match that it holds; it is then given all that follow.
    [[nodiscard]] virtual std::uint64_t resume(const checkpoint& synced) = 0;

    // The matches, and the inputs that caused them, are durable by now.
    virtual void write(std::span<const match_record> matches) = 0;

    // Returns once what was written would survive a power cut, for the journal may then forget it.
    virtual std::uint64_t sync() { return 0; }
};

// A line of JSON for each match. Nothing else may write to the file.
[[nodiscard]] std::unique_ptr<output> jsonl_file(const std::filesystem::path& path,
                                                 file_system& files = file_system::real());

}  // namespace vigil::durable
