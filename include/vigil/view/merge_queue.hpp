// The merge of everything in a queue, at a constant cost for each push and pop, with no subtraction and no rescan.
//
// This is DABA Lite, from Tangwongsan, Hirzel and Schneider, "In-order sliding-window aggregation in worst-case
// constant time". Entries before `back` become merges from themselves up to `back`, two at each step; the rest are
// single values, whose merge is kept aside.
#pragma once

#include <tuple>
#include <vigil/core/ring.hpp>

namespace vigil::detail {

// A default Summary is that of nothing, and a.merge(b) makes `a` that of a's values followed by b's.
template <class Summary>
class merge_queue {
public:
    VIGIL_INLINE void push(Summary single, block_pool& pool) {
        back_sum_.merge(single);
        entries_.push(pool, std::move(single));
        advance();
    }

    VIGIL_INLINE void pop() {
        entries_.pop();
        advance();
    }

    // The merge of one part of the summaries, so that reading one aggregate does not compute the others.
    VIGIL_INLINE auto merged(const auto& part) const {
        if (entries_.head() == back_) return part(back_sum_);
        auto result = part(entries_.front());
        result.merge(part(back_sum_));
        return result;
    }

    // The merges are saved as they stand, so that rounding goes on as it would have.
    void persist(auto& archive) {
        const position head = entries_.head();
        std::tuple<position, position, position, position> offsets{left_ - head, right_ - head, done_ - head,
                                                                   back_ - head};
        archive(entries_, offsets, right_sum_, back_sum_);
        if (!archive.restoring()) return;
        const auto [left, right, done, back] = offsets;
        archive.require(
            left <= right && right <= done && done <= back && back <= entries_.size() && right - left == done - right,
            "merges within the window");
        std::tie(left_, right_, done_, back_) = std::tuple{head + left, head + right, head + done, head + back};
    }

private:
    using position = typename ring<Summary>::position;

    void advance() {
        if (entries_.head() == back_) {
            left_ = right_ = done_ = back_ = entries_.tail();
            back_sum_ = {};
            return;
        }
        if (left_ == back_) {
            left_ = entries_.head();
            done_ = back_ = entries_.tail();
            right_sum_ = std::exchange(back_sum_, {});
        }
        if (left_ == right_) {
            ++left_, ++right_, ++done_;
            return;
        }
        entries_[left_++].merge(right_sum_);
        if (done_ != back_) entries_[done_ - 1].merge(entries_[done_]);
        --done_;
    }

    ring<Summary> entries_;
    position left_ = 0;   // [left, right) are merged up to `right` only
    position right_ = 0;  // [right, done) are still single
    position done_ = 0;
    position back_ = 0;
    Summary right_sum_;  // of [right, back)
    Summary back_sum_;
};

}  // namespace vigil::detail
