// The keys of a rule that have matched lately, and whose further matches are counted instead of acted on.
#pragma once

#include <cstdint>
#include <vigil/core/key_table.hpp>
#include <vigil/core/list.hpp>
#include <vigil/core/shard_gate.hpp>
#include <vigil/core/time.hpp>

namespace vigil::detail {

// Nothing happens when a cooldown ends, so it needs no timer.
template <class Key>
class cooling_keys {
    struct spell : list_hook {
        timestamp until = dawn;
    };
    using table = key_table<Key, spell>;
    using row = typename table::row;

public:
    std::uint64_t suppressed() const { return suppressed_; }
    bool empty() const { return oldest_first_.empty(); }
    std::size_t bytes() const { return keys_.bytes(); }
    void reserve(std::size_t keys) { keys_.reserve(keys); }

    // The end of the key's cooldown, if this match falls in one, and otherwise dawn.
    VIGIL_INLINE timestamp suppress(coded<Key> key, timestamp now) {
        const timestamp until = keys_.find(key).until;
        return now < until ? (++suppressed_, until) : dawn;
    }

    void start(coded<Key> key, timestamp now, timestamp until) {
        expire(now);
        renew(key).until = until;
    }

    void expire(timestamp now) {
        while (!oldest_first_.empty() && oldest().until <= now) erase(oldest());
    }

    void forget(coded<Key> key) {
        if (row& found = keys_.find(key); !keys_.is_vacant(found)) erase(found);
    }
    void forget_all() { expire(never); }

    void persist(auto& archive) {
        if (archive.restoring()) forget_all();
        archive.total(suppressed_);
        const auto each_row = [&](const auto& put) {
            oldest_first_.for_each([&](list_hook& hook) {
                row& cooling = static_cast<row&>(hook);
                put(seniority_at(cooling.until), table::key_of(cooling), cooling);
            });
        };
        archive.template rows<Key>(
            each_row, [&](coded<Key> key) -> row& { return renew(key); }, [&](row& each) { archive(each.until); });
    }

private:
    row& renew(coded<Key> key) {
        row& cooling = keys_.find_or_insert(key);
        if (cooling.list_hook::linked()) cooling.unlink();
        oldest_first_.push_back(cooling);
        return cooling;
    }

    row& oldest() const { return static_cast<row&>(oldest_first_.front()); }

    void erase(row& cooled) {
        cooled.unlink();
        keys_.erase(cooled);
    }

    table keys_;
    hook_list oldest_first_;
    std::uint64_t suppressed_ = 0;
};

}  // namespace vigil::detail
