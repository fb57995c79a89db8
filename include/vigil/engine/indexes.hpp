// How the attempts that wait at a step are found from an event: all of them, by an equality, or by a threshold.
//
// An index only narrows the search, and each attempt that it finds still tests the whole condition. Each has a `hook`
// in the attempt, a `local` part in the key's partition, and an `entry` that says how an attempt wants to be filed.
#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <optional>
#include <vigil/condition/analysis.hpp>
#include <vigil/core/hash_chains.hpp>
#include <vigil/core/list.hpp>
#include <vigil/engine/heap.hpp>

namespace vigil::detail {

struct list_index {
    using hook = list_hook;
    using local = short_list;
    using entry = nothing<>;

    static constexpr bool finds_other_keys = false;

    VIGIL_INLINE static std::optional<entry> entry_for(const auto&, const auto&) { return entry{}; }
    static bool is_filed_as(const hook&, const local&, entry, std::uint64_t) { return true; }
    VIGIL_INLINE static void insert(hook& member, local& waiting, entry, std::uint64_t, block_pool&) {
        waiting.push_back(member);
    }
    VIGIL_INLINE static void erase(hook& member, local& waiting) { waiting.erase(member); }
    static void reserve(std::size_t, block_pool&) {}
    static std::size_t bytes() { return 0; }
};

// The two sides of the comparison that a step's index is built on.
template <class Step>
struct indexed_term {
    using term = index_term<decltype(Step::condition), typename Step::name>;
    using split = typename term::split;

    // Calls `use` with the attempt's side, unless that is unknown.
    VIGIL_INLINE static void with_target(const Step& step, const auto& cx, const auto& use) {
        cx.host.guard([&]() VIGIL_INLINED {
            const auto reading = cx.reading_of(awaited_candidate<typename Step::name>{});
            const auto target = split::target(term::term(step.condition)).eval(reading);
            if (is_known(target)) use(known(target));
        });
    }

    VIGIL_INLINE static auto probe(const Step& step, const typename Step::name::event& event, timestamp now) {
        return split::probe(term::term(step.condition)).eval(reading_only<typename Step::name>(event, now));
    }
};

// One table for all keys, so that an event which only this step hears needs no lookup of its key.
template <class Step>
class hash_index : public indexed_term<Step> {
    using split = typename indexed_term<Step>::split;

public:
    using hook = chain_hook;
    using local = nothing<hash_index>;
    using entry = std::uint64_t;

    static constexpr bool finds_other_keys = true;

    VIGIL_INLINE static std::optional<entry> entry_for(const Step& step, const auto& cx) {
        std::optional<entry> code;
        hash_index::with_target(step, cx, [&](const auto& target) VIGIL_INLINED { code = split::code(target); });
        return code;
    }

    static bool is_filed_as(const hook& member, const local&, entry value, std::uint64_t key) {
        return member.code == combine_codes(key, value);
    }

    VIGIL_INLINE void insert(hook& member, local&, entry value, std::uint64_t key, block_pool&) {
        chains_.insert(member, combine_codes(key, value));
    }

    VIGIL_INLINE void erase(hook& member, local&) { chains_.erase(member); }

    VIGIL_INLINE void find(const local&, std::uint64_t key, const auto& probe, const auto& visit) {
        for (hook* at = &chains_.find(combine_codes(key, split::code(probe))); at != &end_;
             at = &hash_chains::find_next(*at)) {
            visit(*at);
        }
    }

    void reserve(std::size_t attempts, block_pool&) { chains_.reserve(attempts); }
    std::size_t bytes() const { return chains_.bytes(); }

private:
    chain_hook end_;
    hash_chains chains_{end_};
};

template <class Step>
class ordered_index : public indexed_term<Step> {
    using split = typename indexed_term<Step>::split;
    using target = typename split::target_type;
    using before = std::conditional_t<split::lowest_first, std::less<>, std::greater<>>;

public:
    using hook = heap_hook;
    using entry = target;

    // The nearest threshold is copied beside the key, so an event that triggers nothing reads no further.
    struct local {
        target nearest = farthest();
        indexed_heap<target, before> heap;
    };

    static constexpr bool finds_other_keys = false;

    // Nothing reaches a NaN, and it has no place in an order.
    VIGIL_INLINE static std::optional<entry> entry_for(const Step& step, const auto& cx) {
        std::optional<entry> threshold;
        ordered_index::with_target(step, cx, [&](const target& value) VIGIL_INLINED {
            if (std::less_equal<>{}(value, value)) threshold = value;
        });
        return threshold;
    }

    static bool is_filed_as(const hook& member, const local& waiting, const entry& threshold, std::uint64_t) {
        return std::equal_to<>{}(waiting.heap.key_of(member), threshold);
    }

    VIGIL_INLINE static void insert(hook& member, local& waiting, const entry& threshold, std::uint64_t,
                                    block_pool& pool) {
        waiting.heap.insert(member, threshold, pool);
        waiting.nearest = waiting.heap.top().key;
    }

    VIGIL_INLINE static void erase(hook& member, local& waiting) {
        waiting.heap.erase(member);
        waiting.nearest = waiting.heap.empty() ? farthest() : waiting.heap.top().key;
    }

    VIGIL_INLINE static bool reaches_any(const local& waiting, const auto& probe) {
        return split::reaches(probe, waiting.nearest);
    }

    VIGIL_INLINE static void find(const local& waiting, std::uint64_t, const auto& probe, const auto& visit) {
        if (!reaches_any(waiting, probe)) [[likely]]
            return;
        waiting.heap.for_each_reached(
            [&](const target& threshold) VIGIL_INLINED { return split::reaches(probe, threshold); }, visit);
    }

    static void reserve(std::size_t attempts, block_pool& pool) {
        indexed_heap<target, before>::set_aside(pool, attempts);
    }
    static std::size_t bytes() { return 0; }

private:
    static constexpr target farthest() {
        if constexpr (number<target>) {
            return split::lowest_first ? std::numeric_limits<target>::max() : std::numeric_limits<target>::lowest();
        } else {
            return target{};  // reached or not, it leads to an empty heap
        }
    }
};

template <class Step, bool Unique>
auto choose_index() {
    constexpr index_kind kind =
        Unique ? index_term<decltype(Step::condition), typename Step::name>::kind : index_kind::none;
    if constexpr (kind == index_kind::none) {
        return std::type_identity<list_index>{};
    } else if constexpr (kind == index_kind::ordered) {
        return std::type_identity<ordered_index<Step>>{};
    } else {
        return std::type_identity<hash_index<Step>>{};
    }
}

}  // namespace vigil::detail
