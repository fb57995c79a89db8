// One partition's subject in a stream of results. Each line is published once, however often it is found: a message
// says how many lines each writer had by then, and a new owner passes over as many.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>
#include <vigil/core/error.hpp>

#include "fenced_subject.hpp"
#include "stream_reader.hpp"

namespace vigil::nats::detail {

// Whatever touches the server throws fenced_off once a later owner has written.
class outlet {
public:
    outlet(const jetstream& server, address where, std::uint64_t epoch, std::size_t writers)
        : server_(server), subject_(std::move(where), company::shared), epoch_(epoch), counts_(writers) {}

    // Writes a message with no lines, after which the server refuses every earlier owner.
    void shut_out_others();

    // A writer's numbers rise. Returns false for a line that is published already.
    bool add(std::size_t writer, std::uint64_t number, std::string_view line);
    void flush();

    // Each count may take 20 digits of a header.
    bool has_room_for(std::size_t bytes) const { return bytes + counts_.size() * 21 < server_.link().room(); }

private:
    void open();
    header_list headers() const;

    const jetstream& server_;
    fenced_subject subject_;
    std::uint64_t epoch_;
    std::vector<std::uint64_t> counts_;
    bool is_open_ = false;
    std::string lines_;
};

// Lines for the stream of dead letters: an error of the engine's, and a message that could not be taken.
std::string dead_letter(const error& problem, timestamp time);
std::string dead_letter(std::string_view cause, const stored_message& refused, std::optional<std::size_t> index = {});

}  // namespace vigil::nats::detail
