#include "inbox.hpp"

#include <algorithm>

namespace vigil::nats::detail {

void inbox::add(ledger::news news, std::uint64_t sequence, message contents,
                const std::vector<std::uint32_t>& readers) {
    auto queue = std::ranges::find(queues, news.source, &source_queue::source);
    if (queue == queues.end()) {
        queue = queues.insert(queue, {news.source});
        for (const std::uint32_t stage : readers) queue->cursors[stage];
    }
    queue->batches.push_back({sequence, news.offset});
    if (held_bytes_ > most_bytes && queue->batches.size() > 1) return;
    held_bytes_ += contents.data().size();
    held_.emplace(sequence, std::move(contents));
}

std::string_view inbox::entries_of(const queued_batch& batch) {
    auto found = held_.find(batch.sequence);
    if (found == held_.end()) {
        found = held_.emplace(batch.sequence, fetch_(batch.sequence)).first;
        held_bytes_ += found->second.data().size();
        fetched_bytes_ += found->second.data().size();
    }
    return found->second.data().substr(batch.offset);
}

void inbox::drop_taken() {
    fetched_bytes_ = 0;
    for (source_queue& queue : queues) {
        std::size_t taken = queue.batches.size();
        for (const auto& [stage, at] : queue.cursors) taken = std::min(taken, at.batch);
        for (auto& [stage, at] : queue.cursors) at.batch -= taken;
        for (std::size_t i = 0; i < taken; ++i) {
            if (const auto gone = held_.extract(queue.batches[i].sequence)) held_bytes_ -= gone.mapped().data().size();
        }
        queue.batches.erase(queue.batches.begin(), queue.batches.begin() + static_cast<std::ptrdiff_t>(taken));
    }
    std::erase_if(queues, [](const source_queue& queue) { return queue.batches.empty(); });
}

std::uint64_t inbox::oldest_needed(std::uint64_t read) const {
    std::uint64_t oldest = read + 1;
    for (const source_queue& queue : queues) {
        if (!queue.batches.empty()) oldest = std::min(oldest, queue.batches.front().sequence);
    }
    return oldest;
}

void queue_reader::open() {
    next_ = beyond_all;
    if (at_->batch == queue_->batches.size()) return;
    rest_ = from_->entries_of(queue_->batches[at_->batch]).substr(at_->taken);
    record::detail::byte_reader in{rest_};
    next_ = entry::read(in).at;
}

}  // namespace vigil::nats::detail
