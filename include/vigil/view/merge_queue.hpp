// The merge of everything in a queue, at a constant cost for each push and pop, with no subtraction and no rescan.
//
// Entries before `back` are merges from themselves up to `back`. The rest are single values, whose merge is kept aside.
// When the first kind runs out, or the second outnumbers it by a stint, `back` moves to the end and the merges are made
// anew. That work is spread out as in DABA Lite (Tangwongsan, Hirzel and Schneider, "In-order sliding-window
// aggregation in worst-case constant time"), but a stint at a time, so that most events test one branch and do none.
#pragma once

#include <algorithm>
#include <tuple>
#include <vigil/core/ring.hpp>
#include <vigil/core/types.hpp>

namespace vigil::detail {

// A default Summary is that of nothing, and a.merge(b) makes `a` that of a's values followed by b's.
template <class Summary>
class merge_queue {
public:
    VIGIL_INLINE void push(Summary single, block_pool& pool) {
        back_sum_.merge(single);
        entries_.push(pool, std::move(single));
        fetch_ahead_of(entries_.tail());
        if (has_work()) [[unlikely]]
            work();
    }

    VIGIL_INLINE void pop() {
        entries_.pop();
        if (has_work()) [[unlikely]]
            return work();
        fetch_ahead_of(entries_.head());
        copy_front();
    }

    // The value of one part of the summaries, so that reading one aggregate does not compute the others.
    VIGIL_INLINE auto value(const auto& part, const auto&... arguments) const {
        if constexpr (requires { part(front()).value_with(part(back_sum_)); }) {
            return part(front()).value_with(part(back_sum_));
        } else {
            auto whole = part(front());
            whole.merge(part(back_sum_));
            return whole.value(arguments...);
        }
    }

    // The merges are saved as they stand, so that rounding goes on as it would have. Finishing those that are under way
    // changes no result.
    void persist(auto& archive) {
        finish();
        const position head = entries_.head();
        std::tuple offsets{back_ - head, back_ - head, back_ - head, back_ - head};
        archive(entries_, offsets, right_sum_, back_sum_);
        if (!archive.restoring()) return;
        const auto [left, right, done, back] = offsets;
        archive.require(
            left <= right && right <= done && done <= back && back <= entries_.size() && right - left == done - right,
            "merges within the window");
        std::tie(left_, right_, done_, back_) = std::tuple{head + left, head + right, head + done, head + back};
        finish();
    }

private:
    using position = typename ring<Summary>::position;

    static constexpr position stint = 64;
    static constexpr bool is_plain = std::is_trivially_copyable_v<Summary> && sizeof(Summary) <= 128;

    // Counts pushes and pops.
    VIGIL_INLINE position clock() const { return entries_.head() + entries_.tail(); }
    position outnumbered_at() const { return 2 * back_ + stint; }

    // With many keys the entries outgrow the cache, but the next one that each key needs does not.
    VIGIL_INLINE void fetch_ahead_of(position next) const { __builtin_prefetch(&entries_[next + 1]); }

    // A read finds a plain summary beside the others that it needs, and not a further cache miss away.
    VIGIL_INLINE void copy_front() {
        if constexpr (is_plain) front_ = entries_.front();
    }

    VIGIL_INLINE const Summary& front() const {
        if constexpr (is_plain) {
            return front_;
        } else {
            return entries_.empty() ? back_sum_ : entries_.front();
        }
    }

    VIGIL_INLINE bool has_work() const { return entries_.head() == back_ || clock() == next_work_; }

    [[gnu::noinline]] void work() {
        if (entries_.head() == back_ || clock() == outnumbered_at()) {
            left_ = entries_.head();
            right_ = back_;
            done_ = back_ = entries_.tail();
            right_sum_ = std::exchange(back_sum_, {});
        }
        do_a_stint();
    }

    void finish() {
        do {
            do_a_stint();
        } while (left_ != right_);
    }

    // The singles outnumbered the others by a stint at most, so at twice the pace they are done no later.
    void do_a_stint() {
        const position left = left_ + std::min(right_ - left_, stint);
        for (position at = left_; at != left; ++at) entries_[at].merge(right_sum_);
        left_ = left;

        const position done = done_ - std::min(done_ - right_, 2 * stint);
        if (done != done_) merge_backwards(done_ == back_ ? done_ - 1 : done_, done);
        done_ = done;
        next_work_ = left_ != right_ ? clock() + stint : outnumbered_at();
        entries_.empty() ? remake(front_) : copy_front();
    }

    // Each merge needs the one before, so that is kept in registers where it can be.
    void merge_backwards(position from, position to) {
        if constexpr (is_plain) {
            for (Summary later = entries_[from]; from != to;) {
                Summary earlier = entries_[--from];
                earlier.merge(later);
                entries_[from] = later = earlier;
            }
        } else {
            for (; from != to; --from) entries_[from - 1].merge(entries_[from]);
        }
    }

    ring<Summary> entries_;
    position back_ = 0;
    position next_work_ = stint;
    [[no_unique_address]] only_if<is_plain, Summary> front_;
    Summary back_sum_;
    position left_ = 0;   // [left, right) are merged up to `right` only
    position right_ = 0;  // [right, done) are still single
    position done_ = 0;
    Summary right_sum_;  // of [right, back)
};

}  // namespace vigil::detail
