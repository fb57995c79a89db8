// The whole state of an engine at one moment, as bytes that are known to be intact.
#pragma once

#include <cstdint>
#include <filesystem>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace vigil::durable {

enum class refusal : std::uint8_t {
    damaged,      // cut short, or not what was written
    foreign,      // not a snapshot
    newer,        // of a format that this release does not know
    changed,      // the saved state of some parts does not fit them as they now are
    unsupported,  // something cannot be saved
};

class snapshot_error : public std::runtime_error {
public:
    snapshot_error(refusal kind, const std::string& message, std::vector<std::string> parts = {})
        : std::runtime_error(message), kind_(kind), parts_(std::move(parts)) {}

    [[nodiscard]] refusal kind() const noexcept { return kind_; }

    // The names of the rules and other parts concerned.
    [[nodiscard]] const std::vector<std::string>& parts() const noexcept { return parts_; }

private:
    refusal kind_;
    std::vector<std::string> parts_;
};

struct saved_part {
    std::string name;
    std::string shape;  // what must stay the same for its state to be kept

    bool operator==(const saved_part&) const = default;
};

namespace detail {
class snapshot_writer;
}

class snapshot {
public:
    // Both throw snapshot_error unless the bytes are a whole snapshot. `name` stands for them in messages.
    [[nodiscard]] static snapshot from_bytes(std::string bytes, std::string name = "the snapshot");
    [[nodiscard]] static snapshot read(const std::filesystem::path& path);

    // Replaces the file in one step, and returns once that would survive a power cut.
    void write(const std::filesystem::path& path) const;

    [[nodiscard]] std::string_view bytes() const noexcept { return bytes_; }
    [[nodiscard]] const std::string& name() const noexcept { return name_; }
    [[nodiscard]] std::vector<saved_part> parts() const;

private:
    friend class detail::snapshot_writer;

    snapshot(std::string bytes, std::string name) : bytes_(std::move(bytes)), name_(std::move(name)) {}

    std::string bytes_;
    std::string name_;
};

}  // namespace vigil::durable
