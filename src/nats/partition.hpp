// A partition at work: its input goes through the ledger and the inbox to its lanes, and their results go out.
#pragma once

#include <cstdint>
#include <deque>

#include "crew.hpp"
#include "lane.hpp"
#include "lease.hpp"
#include "outlet.hpp"

namespace vigil::nats::detail {

class partition {
public:
    // Shuts earlier owners out, and restores what the record says was saved.
    partition(crew& team, const jetstream& server, std::uint32_t number, const lease_record& record);

    // Reads what has come, or waits up to `limit` for some, and does the work. While it is catching up, results wait
    // for a full message or for report().
    void work(milliseconds limit);

    // Publishes any results that it has kept back, and says how far it is.
    progress report();

    bool has_changed() const { return has_changed_; }

    // Stores a snapshot, which counts for nothing until the lease names it.
    checkpoint save();

    // Removes the input and the pieces that nobody needs once `now` has taken the place of `before`.
    void clean_up(const checkpoint& before, const checkpoint& now);

    void persist(durable::detail::archive& archive);

private:
    void restore(const checkpoint& saved);
    message input_at(std::uint64_t sequence) const;
    void flush_results();
    bool read(milliseconds limit);
    void admit(stored_message next);
    void publish(lane& from);
    void send_emitted();
    void bury(std::size_t writer, std::uint64_t number, const std::string& letter);
    outlet& out(output which) { return outlets_[static_cast<std::size_t>(which)]; }
    bool has_unsent() const;

    crew& team_;
    const site& here_;
    const jetstream& server_;
    std::uint32_t number_;
    std::string stream_;
    ledger book_;
    stream_reader input_;
    inbox waiting_;
    std::deque<lane> lanes_;
    std::deque<outlet> outlets_;
    bool has_more_ = true;  // a lane has stopped short
    bool is_behind_ = false;
    bool has_changed_ = false;
    steady_clock::time_point last_sent_{};
};

}  // namespace vigil::nats::detail
