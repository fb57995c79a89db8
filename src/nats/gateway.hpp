// Publishes what other languages send as JSON. The owner of the first partition runs it.
//
// An input's position comes from the message that holds it, so a successor that reads a message again gives its events
// the same places, and no partition takes them twice.
#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "crew.hpp"
#include "feed.hpp"
#include "outlet.hpp"

namespace vigil::nats::detail {

class gateway {
public:
    gateway(crew& team, const jetstream& server, std::uint64_t epoch);

    // Publishes what has come, or waits up to `limit` for some.
    void work(milliseconds limit);

private:
    struct request;

    void take(const stored_message& given);
    request read(const record::detail::json_node& node, bool is_timeless);
    void obey(const request& asked, std::uint32_t publisher, std::uint64_t position);
    void refuse(std::string_view cause, const stored_message& given, std::optional<std::size_t> index);
    feed& feed_of(std::uint32_t publisher);
    void finish(std::uint32_t publisher);
    void flush();

    crew& team_;
    const site& here_;
    const jetstream& server_;
    std::uint64_t epoch_;
    std::string stream_;
    stream_reader input_;
    std::uint64_t read_ = 0;
    bool has_leftovers_ = false;  // that it has published, but could not yet remove
    bool is_finishing_ = false;   // with the input in hand, even if that is refused
    outlet dead_letters_;
    std::map<std::uint32_t, feed> feeds_;
    std::vector<std::string_view> keys_;         // the event types, and then the other members of an input
    std::vector<std::shared_ptr<void>> events_;  // one of each type
};

}  // namespace vigil::nats::detail
