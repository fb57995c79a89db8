// Reads a cluster's matches, dead letters or notices. It needs none of the rules.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>
#include <vigil/nats/options.hpp>

namespace vigil::nats {

enum class output : std::uint8_t { matches, dead_letters, notices };

// One message of the stream.
struct delivery {
    std::uint64_t sequence = 0;      // keep it with what you made of the lines, and start after it next time
    std::vector<std::string> lines;  // a JSON object each
};

// It belongs to one thread at a time, and gives each message once, whatever becomes of the servers meanwhile.
class reader {
public:
    explicit reader(const cluster_options& options, output which = output::matches, std::uint64_t after = 0);
    reader(reader&&) noexcept;
    reader& operator=(reader&&) noexcept;
    ~reader();

    // Nothing if none comes within the limit. If the stream's limits have removed unread messages, it throws
    // cluster_error once, and then goes on.
    [[nodiscard]] std::optional<delivery> next(std::chrono::milliseconds limit);

    // The unread lines, up to the end that the stream has now.
    [[nodiscard]] std::vector<std::string> rest();

private:
    struct state;
    std::unique_ptr<state> state_;
};

}  // namespace vigil::nats
