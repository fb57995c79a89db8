// One publisher's stream of events: their places, their routes, and where it takes over from its predecessor.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>
#include <vigil/engine/admission.hpp>

#include "courier.hpp"
#include "ledger.hpp"

namespace vigil::nats::detail {

// Throws std::invalid_argument for a number that a user's publisher cannot have.
void require_publisher(std::uint64_t number);

// The methods that take an input only gather it, and throw vigil::error if it cannot be taken.
class feed {
public:
    // From now on the partitions wait for this feed, and ignore any earlier one of its number.
    feed(const site& here, const jetstream& server, std::uint32_t number, std::size_t batch = courier::usual_batch);

    std::uint64_t position = 0;  // of the last input; the caller moves it on before each
    timestamp now = core::dawn;

    void push(std::size_t type, const void* event, timestamp time);
    void push_unheard(timestamp time);
    void push_now(std::size_t type, const void* event) { put(type, event, now, false); }
    void load(std::size_t type, const void* event) { put(type, event, now, true); }
    void advance_to(timestamp time);
    void end_instances();

    // Whether time did not wait for this number before, and nothing has been taken under it since.
    bool has_joined_in_vain() const { return rested_at_ == std::max(resumed_at_, position_in(batches_.until)); }

    // For a source that cannot be replayed: goes on after the last that any partition has.
    void skip_ahead();

    courier& batches() { return batches_; }

    // Throws cluster_error if another feed has taken over, in which case what this one has sent since does not count.
    void confirm() const;

    void flush();
    void finish();

private:
    place current() const { return {now, serial_of(number_, position)}; }
    ledger ledger_before(std::uint32_t partition, std::uint64_t sequence) const;
    void resume(const std::vector<ledger>& books);
    [[noreturn]] void refuse_time(std::string_view what, timestamp time) const;
    void put(std::size_t type, const void* event, timestamp time, bool loads);
    void start_clock(timestamp time);
    char* room_in(std::uint32_t partition, place at, std::uint32_t code, std::size_t size);

    const site& here_;
    const jetstream& server_;
    std::uint32_t number_;
    std::uint64_t epoch_;
    courier batches_;
    core::admission door_;
    std::vector<place> had_;  // by each partition, from the predecessor
    place floor_{};           // where the cluster was when this feed joined it
    std::uint64_t resumed_at_ = 0;
    std::optional<std::uint64_t> rested_at_;
    std::vector<std::uint32_t> destinations_;
};

}  // namespace vigil::nats::detail
