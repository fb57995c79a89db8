// Gathers the entries of one source into batches for the partitions.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "batch.hpp"
#include "jetstream.hpp"
#include "site.hpp"

namespace vigil::nats::detail {

class courier {
public:
    static constexpr std::size_t usual_batch = std::size_t{256} << 10U;

    courier(const site& here, std::uint32_t source, std::uint64_t epoch, std::size_t batch = usual_batch);

    place until{};                    // every entry up to here has been added
    std::vector<std::uint64_t> sent;  // how many have been added for each partition, ever
    std::vector<bool> serves;         // the partitions that are told anything

    std::size_t largest_payload() const { return here_.link.room() - batch_head::size - entry::head_size; }
    bool is_full() const { return bytes_ >= most_bytes; }
    bool has_news() const { return bytes_ != 0 || told_ < until; }

    // Returns the room for the payload, which lasts until the next call.
    VIGIL_INLINE char* add(std::uint32_t partition, place at, std::uint32_t code, std::size_t size) {
        open_batch& open = open_[partition];
        const std::size_t needed = entry::head_size + size;
        if (open.used + needed > open.bytes.size()) [[unlikely]]
            make_room(partition, needed);
        bytes_ += needed;
        ++sent[partition];
        ++open.entries;
        return entry::write_head(open.bytes.data() + std::exchange(open.used, open.used + needed), at, code, size);
    }

    // All that has been added, with a message for every partition, so that time moves in each.
    std::vector<outgoing> take(bool finishes = false);

private:
    static constexpr std::size_t most_bytes = std::size_t{8} << 20U;

    struct open_batch {
        std::string bytes;
        std::size_t used = batch_head::size;
        std::uint64_t entries = 0;
        std::vector<std::string> sealed;
    };

    void make_room(std::uint32_t partition, std::size_t needed);
    void seal(std::uint32_t partition, bool finishes);

    const site& here_;
    std::uint32_t source_;
    std::uint64_t epoch_;
    std::size_t batch_;
    std::vector<open_batch> open_;
    std::size_t bytes_ = 0;
    place told_{};
};

}  // namespace vigil::nats::detail
