// The indexes of oldest_first, under which an event costs the same however many attempts it fits.
//
// Their find() offers the attempts in order of age, until `offer` returns true. That may erase the one it is given.
#pragma once

#include <cstdint>
#include <optional>
#include <vigil/core/key_table.hpp>
#include <vigil/engine/age_queue.hpp>
#include <vigil/engine/age_tree.hpp>
#include <vigil/engine/indexes.hpp>

namespace vigil::detail {

struct queue_index : no_term {
    using hook = age_queue::hook;
    using local = age_queue;

    static constexpr bool finds_other_keys = false;
    static constexpr bool reads_partition = true;

    VIGIL_INLINE static void insert(hook& member, local& waiting, entry, const filing& given) {
        waiting.insert(member, given.age, given.pool);
    }
    VIGIL_INLINE static void erase(hook& member, local& waiting) { waiting.erase(member); }

    VIGIL_INLINE static void find(queue_index&, local& waiting, std::uint64_t, const auto&, const auto&, const auto&,
                                  const auto& offer) {
        waiting.offer_in_turn(offer);
    }

    static void reserve(std::size_t attempts, block_pool& pool) { age_queue::late_heap::set_aside(pool, attempts); }
    static std::size_t bytes() { return 0; }
};

// A queue for each key and value.
template <class Step, class Term>
class hashed_queue_index : public equality_term<Step, Term> {
    using table = key_table<std::uint64_t, age_queue>;

public:
    struct hook : age_queue::hook {
        typename table::row* queue;  // set only while linked
    };
    using local = nothing<hashed_queue_index>;

    static constexpr bool finds_other_keys = true;
    static constexpr bool reads_partition = false;

    static bool is_filed_as(const hook& member, const local& waiting, std::uint64_t value, std::uint64_t key) {
        return equality_term<Step, Term>::is_filed_as(*member.queue, waiting, value, key);
    }

    VIGIL_INLINE void insert(hook& member, local&, std::uint64_t value, const filing& given) {
        member.queue = &queues_.find_or_insert({code_for(given.key, value)});
        member.queue->insert(member, given.age, given.pool);
    }

    VIGIL_INLINE void erase(hook& member, local&) {
        member.queue->erase(member);
        if (member.queue->empty()) queues_.erase(*member.queue);
    }

    VIGIL_INLINE static void find(hashed_queue_index& filed, local&, std::uint64_t key, const Step& step,
                                  const auto& input, const auto& host, const auto& offer) {
        age_queue* queue = &filed.queues_.vacant();
        hashed_queue_index::with_guarded_probe(step, input, host, [&](const auto& probe) VIGIL_INLINED {
            queue = &filed.queues_.find({code_for(key, Term::split::code(probe))});
        });
        queue->offer_in_turn([&](age_queue::hook& member) VIGIL_INLINED { return offer(static_cast<hook&>(member)); });
    }

    void reserve(std::size_t attempts, block_pool& pool) {
        queues_.reserve(attempts);
        queue_index::reserve(attempts, pool);
    }
    std::size_t bytes() const { return queues_.bytes(); }

private:
    table queues_;
};

template <class Step, class Term>
struct tree_index : threshold_term<Step, Term> {
    using split = typename Term::split;
    using target = typename split::target_type;
    using local = age_tree<target, typename threshold_term<Step, Term>::before>;
    using hook = typename local::hook;

    static constexpr bool finds_other_keys = false;
    static constexpr bool reads_partition = true;

    static bool is_filed_as(const hook& member, const local&, const target& threshold, std::uint64_t) {
        return std::equal_to<>{}(member.threshold, threshold);
    }

    static void insert(hook& member, local& waiting, const target& threshold, const filing& given) {
        waiting.insert(member, given.age, threshold);
    }
    static void erase(hook& member, local& waiting) { waiting.erase(member); }

    VIGIL_INLINE static bool reaches_any(const local& waiting, const Step& step, const auto& input, timestamp now) {
        bool reached = false;
        tree_index::with_probe(step, input, now, [&](const auto& probe) VIGIL_INLINED {
            reached = waiting.reaches_any(reached_by(probe));
        });
        return reached;
    }

    VIGIL_INLINE static void find(tree_index&, const local& waiting, std::uint64_t, const Step& step, const auto& input,
                                  const auto& host, const auto& offer) {
        std::optional<typename split::probe_type> probe;
        tree_index::with_guarded_probe(step, input, host, [&](const auto& value) VIGIL_INLINED { probe = value; });
        for (arrival_number age = 0; probe;) {
            hook* const next = waiting.oldest_reached_after(age, reached_by(*probe));
            if (next == nullptr) return;
            age = next->age;
            if (offer(*next)) return;
        }
    }

    static void reserve(std::size_t, block_pool&) {}
    static std::size_t bytes() { return 0; }

private:
    static auto reached_by(const typename split::probe_type& probe) {
        return [&probe](const target& threshold) { return split::reaches(probe, threshold); };
    }
};

}  // namespace vigil::detail
