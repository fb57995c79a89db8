// The messages of a stream in order, each once. The position is the reader's own, so nothing is acknowledged: when a
// message goes missing or the server falls silent, it makes a new consumer where the old one left off.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

#include "jetstream.hpp"

namespace vigil::nats::detail {

struct stored_message {
    std::uint64_t sequence = 0;
    message contents;
};

class stream_reader {
public:
    stream_reader(const jetstream& server, std::string stream, std::uint64_t after)
        : server_(server), stream_(std::move(stream)), received_(after) {}
    stream_reader(const stream_reader&) = delete;
    stream_reader& operator=(const stream_reader&) = delete;
    ~stream_reader() { drop_consumer(); }

    // Nothing if none comes within the limit, which making a consumer may overrun.
    std::optional<stored_message> next(milliseconds limit);

private:
    void make_consumer();
    void drop_consumer();
    void pull();
    bool is_next(const message& given);

    const jetstream& server_;
    std::string stream_;
    std::uint64_t received_;
    std::size_t usual_size_ = std::size_t{64} << 10U;  // of the latest messages

    std::string consumer_;
    std::optional<subscription> inbox_;
    std::uint64_t deliveries_ = 0;
    std::size_t awaited_ = 0;  // by the pulls that are open
    steady_clock::time_point last_heard_;
};

}  // namespace vigil::nats::detail
