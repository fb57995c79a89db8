// The keys of a rule that have matched lately, and whose further matches are counted instead of reported.
#pragma once

#include <chrono>
#include <cstdint>
#include <vigil/core/key_table.hpp>
#include <vigil/core/ring.hpp>
#include <vigil/core/time.hpp>
#include <vigil/core/types.hpp>

namespace vigil::detail {

// Nothing happens when a cooldown ends, so it needs no timer.
template <class Key>
class cooling_keys {
    using table = key_table<Key, nothing<>>;

public:
    std::uint64_t suppressed() const { return suppressed_; }
    std::size_t bytes() const { return keys_.bytes(); }

    // Returns whether the match is to be reported.
    bool admit(coded<Key> key, timestamp now, std::chrono::nanoseconds length, block_pool& pool) {
        expire(now);
        if (!keys_.is_vacant(keys_.find(key))) return ++suppressed_, false;
        ends_.push(pool, later_by(now, length), &keys_.insert(key));
        return true;
    }

    void expire(timestamp now) {
        for (; !ends_.empty() && ends_.front().due <= now; ends_.pop()) keys_.erase(*ends_.front().row);
    }

private:
    struct end {
        timestamp due;
        typename table::row* row;
    };

    table keys_;
    ring<end> ends_;
    std::uint64_t suppressed_ = 0;
};

}  // namespace vigil::detail
