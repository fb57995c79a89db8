#include "courier.hpp"

#include <algorithm>

namespace vigil::nats::detail {

courier::courier(const site& here, std::uint32_t source, std::uint64_t epoch, std::size_t batch)
    : sent(here.layout.partitions),
      serves(here.layout.partitions, true),
      here_(here),
      source_(source),
      epoch_(epoch),
      batch_(std::min(batch, here.link.room())),
      open_(here.layout.partitions) {}

void courier::make_room(std::uint32_t partition, std::size_t needed) {
    open_batch& open = open_[partition];
    if (open.entries != 0 && open.used + needed > batch_) seal(partition, false);
    open.bytes.resize(std::max(open.used + needed, std::min(batch_, 2 * open.bytes.size())));
}

void courier::seal(std::uint32_t partition, bool finishes) {
    open_batch& open = open_[partition];
    open.bytes.resize(std::max(open.bytes.size(), open.used));
    record::detail::byte_writer out{open.bytes.data()};
    record::detail::encode(
        out, batch_head{here_.fingerprint, source_, epoch_, sent[partition] - open.entries, until, finishes});
    open.sealed.emplace_back(open.bytes, 0, std::exchange(open.used, batch_head::size));
    open.entries = 0;
}

std::vector<outgoing> courier::take(bool finishes) {
    std::vector<outgoing> messages;
    for (std::uint32_t partition = 0; partition < open_.size(); ++partition) {
        if (!serves[partition]) continue;
        seal(partition, finishes);
        const std::string subject = here_.naming.input(partition).subject;
        for (std::string& bytes : std::exchange(open_[partition].sealed, {}))
            messages.push_back({subject, std::move(bytes)});
    }
    bytes_ = 0;
    told_ = until;
    return messages;
}

}  // namespace vigil::nats::detail
