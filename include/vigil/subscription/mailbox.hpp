// Where notices wait to be pulled: a bounded queue, in order of arrival or of rank.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>
#include <vector>
#include <vigil/core/ring.hpp>
#include <vigil/subscription/ranked_queue.hpp>

namespace vigil {

// Whichever is chosen, the subscriber's next pull is a notice of how many were lost.
enum class when_full : std::uint8_t {
    error,        // the new notice is lost, and the host gets an error for the first of each loss
    drop_newest,  // the same with no error
    drop_least,   // the lowest ranked is lost, which may be the new one; among equals, the oldest
    end,          // the new notice is lost, and the subscription ends
};

struct mailbox {
    std::size_t capacity = 10'000;
    when_full full = when_full::error;
    std::vector<rank_criterion> ranking{};  // each breaks the ties of the one before, and age breaks the last
};

namespace detail::pubsub {

inline constexpr std::size_t largest_mailbox = 1'000'000'000;

inline void check_limits(const mailbox& wanted) {
    if (wanted.capacity == 0 || wanted.capacity > largest_mailbox)
        refuse(fmt::format("a mailbox holds from 1 to {} notices, not {}", largest_mailbox, wanted.capacity));
    if (wanted.ranking.size() > most_criteria) refuse(fmt::format("a ranking may have {} criteria", most_criteria));
}

class notice_queue {
public:
    notice_queue(mailbox wanted, block_pool& pool) : capacity_(wanted.capacity), policy_(wanted.full), pool_(pool) {
        if (!wanted.ranking.empty())
            ranked_ = std::make_unique<ranked_queue>(std::move(wanted.ranking), policy_ == when_full::drop_least, pool);
    }

    std::size_t size() const { return size_; }
    std::size_t capacity() const { return capacity_; }
    bool full() const { return size_ == capacity_; }
    when_full policy() const { return policy_; }
    std::uint64_t lost() const { return lost_; }
    std::uint64_t untold_loss() const { return lost_ - told_; }
    std::uint64_t tell_loss() { return lost_ - std::exchange(told_, lost_); }

    VIGIL_INLINE void add(const arrival& incoming) {
        ranked_ ? ranked_->add(incoming) : in_order_.push(pool_, &incoming.held);
        ++incoming.held.holders;
        ++size_;
    }

    // For a full queue. Returns the notice that it let go of to make room, if it did.
    held_notice* overflow(const arrival& incoming) {
        ++lost_;
        if (policy_ != when_full::drop_least) {
            if (ranked_) ranked_->count(incoming);
            return nullptr;
        }
        add(incoming);
        if (!ranked_) return &take();
        --size_;
        return &ranked_->take_worst();
    }

    // The caller becomes its holder.
    VIGIL_INLINE held_notice& take() {
        --size_;
        if (ranked_) return ranked_->take_best();
        held_notice& oldest = *in_order_.front();
        in_order_.pop();
        return oldest;
    }

    mailbox settings() const {
        return {capacity_, policy_, ranked_ ? ranked_->criteria() : std::vector<rank_criterion>{}};
    }

    // Oldest first. `refer(held)` saves a notice, or when given null restores one, and returns it.
    void persist(auto& archive, const auto& refer) {
        archive(lost_, told_);
        archive.require(told_ <= lost_, "no more losses told than there were");
        const std::size_t count = archive.count(size_);
        archive.require(count <= capacity_, "no more notices than the mailbox holds");
        const auto hold = [&](held_notice& restored) { ++restored.holders, ++size_; };
        if (ranked_) return ranked_->persist(archive, count, refer, hold);
        for (std::uint32_t i = 0; i < count; ++i) {
            held_notice& held = refer(archive.restoring() ? nullptr : in_order_[in_order_.head() + i]);
            if (archive.restoring()) in_order_.push(pool_, &held), hold(held);
        }
    }

private:
    std::size_t size_ = 0;
    std::size_t capacity_;
    when_full policy_;
    block_pool& pool_;
    ring<held_notice*> in_order_;
    std::unique_ptr<ranked_queue> ranked_;
    std::uint64_t lost_ = 0;
    std::uint64_t told_ = 0;
};

}  // namespace detail::pubsub
}  // namespace vigil
