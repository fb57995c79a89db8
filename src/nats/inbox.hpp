// The batches that a partition has read and some lane has yet to take, in a queue for each source.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <string_view>
#include <vector>

#include "connection.hpp"
#include "ledger.hpp"

namespace vigil::nats::detail {

struct queued_batch {
    std::uint64_t sequence = 0;
    std::size_t offset = 0;  // of its first new entry
};

struct cursor {
    std::size_t batch = 0;
    std::size_t taken = 0;  // in bytes
};

struct source_queue {
    std::uint32_t source = 0;
    std::vector<queued_batch> batches{};
    std::map<std::uint32_t, cursor> cursors{};  // by the stage of each lane that reads it
};

// While time waits for one source the others' batches pile up, and the message that ends the wait is behind them. So
// past a limit only their sequences are kept, as they are in a snapshot, and their bytes are fetched again.
class inbox {
public:
    using fetcher = std::function<message(std::uint64_t sequence)>;

    explicit inbox(fetcher fetch) : fetch_(std::move(fetch)) {}

    std::vector<source_queue> queues;

    void add(ledger::news news, std::uint64_t sequence, message contents, const std::vector<std::uint32_t>& readers);

    // They last until drop_taken().
    std::string_view entries_of(const queued_batch& batch);

    void drop_taken();

    // Whether so much has been fetched that what is taken should be dropped first.
    bool is_swollen() const { return fetched_bytes_ > most_bytes; }

    // The oldest message that a new owner would need, of those up to `read`; or the one after.
    std::uint64_t oldest_needed(std::uint64_t read) const;

private:
    static constexpr std::size_t most_bytes = std::size_t{32} << 20U;

    fetcher fetch_;
    std::size_t fetched_bytes_ = 0;
    std::map<std::uint64_t, message> held_;
    std::size_t held_bytes_ = 0;
};

// A lane's way through one queue.
class queue_reader {
public:
    queue_reader(inbox& from, source_queue& queue, cursor& at) : from_(&from), queue_(&queue), at_(&at) { open(); }

    bool is_input() const { return is_publisher(queue_->source); }

    // The place of the next entry, or beyond_all.
    place next() const { return next_; }

    // Gives `take` the entries before `limit`, for as long as it returns true.
    VIGIL_INLINE void take_before(place limit, const auto& take) {
        for (bool goes_on = true; goes_on && next_ < limit; open()) {
            record::detail::byte_reader in{rest_};
            std::size_t left = in.left();
            while (goes_on && left != 0) {
                const entry found = entry::read(in);
                if (found.at >= limit) break;
                goes_on = take(found);
                left = in.left();
            }
            *at_ = left != 0 ? cursor{at_->batch, at_->taken + rest_.size() - left} : cursor{at_->batch + 1, 0};
        }
    }

private:
    void open();

    inbox* from_;
    source_queue* queue_;
    cursor* at_;
    place next_;
    std::string_view rest_;  // of its batch
};

}  // namespace vigil::nats::detail
