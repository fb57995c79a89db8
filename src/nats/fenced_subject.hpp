// A subject that the server lets only one writer append to: the one that has seen its last message.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>

#include "../durable/random_id.hpp"
#include "jetstream.hpp"

namespace vigil::nats::detail {

// Thrown through a partition's thread once the server has refused one of its writes.
struct fenced_off : std::runtime_error {
    fenced_off() : std::runtime_error("the server refused a write, since another worker has taken over") {}
};

// Whether other subjects of the stream are written meanwhile.
enum class company : std::uint8_t { alone, shared };

class fenced_subject {
public:
    fenced_subject(address where, company others) : where_(std::move(where)), others_(others) {}

    // The last message, if there is one. The next append must follow it.
    message read(const jetstream& server);

    // Stores the message exactly once, or returns false if someone else has written since.
    [[nodiscard]] bool append(const jetstream& server, std::string_view payload, header_list headers = {});

private:
    address where_;
    company others_;
    std::uint64_t last_ = 0;
    std::string writer_ = fmt::format("{:x}.", durable::detail::random_id());
    std::uint64_t writes_ = 0;
};

}  // namespace vigil::nats::detail
