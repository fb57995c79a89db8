// How the attempts that wait at a step are found from an event: all of its key's, by an equality, or by a threshold.
//
// An index only narrows the search, and each attempt that it finds still tests the whole condition. Each has a `hook`
// in the attempt, a `local` part in the key's partition, and an `entry` that says how an attempt wants to be filed.
// ask() fills that in, unless no event can fit. Steps whose indexes are `filed_by` the same thing may share one.
#pragma once

#include <bit>
#include <cstdint>
#include <functional>
#include <limits>
#include <optional>
#include <vigil/condition/analysis.hpp>
#include <vigil/core/foresight.hpp>
#include <vigil/core/hash_chains.hpp>
#include <vigil/core/list.hpp>
#include <vigil/engine/heap.hpp>

namespace vigil::detail {

// What an index may need to know of an attempt that it takes in.
struct filing {
    std::uint64_t key;  // its code
    arrival_number age;
    block_pool& pool;
};

// The code of a value among the attempts of a key. A lookup waits for it, so it is one multiplication.
constexpr std::uint64_t code_for(std::uint64_t key, std::uint64_t value) {
    return std::rotl(key * golden_ratio, 32) + value;
}

// For a step whose condition offers nothing to file by.
struct no_term {
    using entry = nothing<>;

    VIGIL_INLINE static void ask(std::optional<entry>& wanted, const auto&, const auto&) { wanted.emplace(); }
};

struct list_index : no_term {
    using hook = list_hook;
    using local = short_list;
    using filed_by = no_term;

    static constexpr bool finds_other_keys = false;
    static constexpr bool reads_partition = true;

    VIGIL_INLINE static void insert(hook& member, local& waiting, entry, const filing&) { waiting.push_back(member); }
    VIGIL_INLINE static void erase(hook& member, local& waiting) { waiting.erase(member); }

    VIGIL_INLINE static void find(list_index&, const local& waiting, std::uint64_t, const auto&, const auto&,
                                  const auto&, const auto& visit) {
        waiting.for_each(visit);
    }

    static void reserve(std::size_t, block_pool&) {}
    static std::size_t bytes() { return 0; }
};

// One table for all keys, so that an event which only this step hears needs no lookup of its key.
class chained_index {
public:
    using hook = chain_hook;

    static constexpr bool finds_other_keys = true;
    static constexpr bool reads_partition = false;

    VIGIL_INLINE void add(hook& member, std::uint64_t code) { chains_.insert(member, code); }
    VIGIL_INLINE void erase(hook& member, const auto&) { chains_.erase(member); }

    VIGIL_INLINE void for_each_with(std::uint64_t code, const auto& visit) {
        for (hook* at = &chains_.find(code); at != &end_; at = &hash_chains::find_next(*at)) visit(*at);
    }

    template <sight Sight>
    VIGIL_INLINE void foresee(std::uint64_t code) {
        Sight == sight::far ? __builtin_prefetch(static_cast<const void*>(&chains_.likeliest(code)))
                            : prefetch(chains_.likeliest(code));
    }

    void reserve(std::size_t attempts, block_pool&) { chains_.reserve(attempts); }
    std::size_t bytes() const { return chains_.bytes(); }

private:
    chain_hook end_;
    hash_chains chains_{end_};
};

// Takes the place of list_index where keys have no partitions: a key's list is its hash chain.
struct chain_list_index : no_term, chained_index {
    using local = nothing<chain_list_index>;
    using filed_by = no_term;

    VIGIL_INLINE void insert(hook& member, local&, entry, const filing& given) { add(member, given.key); }

    VIGIL_INLINE static void find(chain_list_index& filed, const local&, std::uint64_t key, const auto&, const auto&,
                                  const auto&, const auto& visit) {
        filed.for_each_with(key, visit);
    }
};

// The two sides of a comparison that a step's index is built on.
template <class Step, class Term>
struct indexed_term {
    using split = typename Term::split;
    using event = typename Step::name::event;

    // Calls `use` with the attempt's side, unless that is unknown.
    VIGIL_INLINE static void with_target(const Step& step, const auto& cx, const auto& use) {
        cx.host.guard([&]() VIGIL_INLINED {
            auto reading = cx.reading_of(awaited_candidate<typename Step::name>{});
            const auto target = split::target(Term::term(step.condition)).eval(reading);
            if (is_known(target)) use(known(target));
        });
    }

    // The same for the event's side. It may throw.
    VIGIL_INLINE static void with_probe(const Step& step, const event& input, timestamp now, const auto& use) {
        const auto probe = split::probe(Term::term(step.condition)).eval(reading_only<typename Step::name>(input, now));
        if (is_known(probe)) use(known(probe));
    }

    VIGIL_INLINE static void with_guarded_probe(const Step& step, const event& input, const auto& host,
                                                const auto& use) {
        host.guard([&]() VIGIL_INLINED { with_probe(step, input, host.now(), use); });
    }
};

template <class Step, class Term>
struct equality_term : indexed_term<Step, Term> {
    using entry = std::uint64_t;

    VIGIL_INLINE static void ask(std::optional<entry>& code, const Step& step, const auto& cx) {
        equality_term::with_target(step, cx,
                                   [&](const auto& target) VIGIL_INLINED { code = Term::split::code(target); });
    }

    VIGIL_INLINE static bool is_filed_as(const auto& member, const auto&, entry value, std::uint64_t key) {
        return member.code == code_for(key, value);
    }
};

template <class Step, class Term>
struct threshold_term : indexed_term<Step, Term> {
    using entry = typename Term::split::target_type;
    using before = std::conditional_t<Term::split::lowest_first, std::less<>, std::greater<>>;

    // Nothing reaches a NaN, and it has no place in an order.
    VIGIL_INLINE static void ask(std::optional<entry>& threshold, const Step& step, const auto& cx) {
        threshold_term::with_target(step, cx, [&](const entry& value) VIGIL_INLINED {
            if (std::less_equal<>{}(value, value)) threshold = value;
        });
    }
};

template <class Step, class Term>
struct hash_index : equality_term<Step, Term>, chained_index {
    using split = typename Term::split;
    using local = nothing<hash_index>;

    // Only a bare field is known by its type to have the same value for two steps.
    using filed_by = std::conditional_t<is_kind<typename split::target_expression, field_read>,
                                        types<typename split::target_expression, typename split::probe_type>, Step>;

    VIGIL_INLINE void insert(hook& member, local&, std::uint64_t value, const filing& given) {
        add(member, code_for(given.key, value));
    }

    VIGIL_INLINE static void find(chained_index& filed, const auto&, std::uint64_t key, const Step& step,
                                  const auto& input, const auto& host, const auto& visit) {
        hash_index::with_guarded_probe(step, input, host, [&](const auto& probe) VIGIL_INLINED {
            filed.for_each_with(code_for(key, split::code(probe)), visit);
        });
    }
};

template <class Step, class Term>
class ordered_index : public threshold_term<Step, Term> {
    using split = typename Term::split;
    using target = typename split::target_type;
    using before = typename threshold_term<Step, Term>::before;

public:
    using hook = heap_hook;
    using filed_by = Step;

    // The nearest threshold is copied beside the key, so an event that triggers nothing reads no further.
    struct local {
        target nearest = farthest();
        indexed_heap<target, before> heap;
    };

    static constexpr bool finds_other_keys = false;
    static constexpr bool reads_partition = true;

    static bool is_filed_as(const hook& member, const local& waiting, const target& threshold, std::uint64_t) {
        return std::equal_to<>{}(waiting.heap.key_of(member), threshold);
    }

    VIGIL_INLINE static void insert(hook& member, local& waiting, const target& threshold, const filing& given) {
        waiting.heap.insert(member, threshold, given.pool);
        waiting.nearest = waiting.heap.top().key;
    }

    VIGIL_INLINE static void erase(hook& member, local& waiting) {
        waiting.heap.erase(member);
        waiting.nearest = waiting.heap.empty() ? farthest() : waiting.heap.top().key;
    }

    VIGIL_INLINE static bool reaches_any(const local& waiting, const Step& step, const auto& input, timestamp now) {
        bool reached = false;
        ordered_index::with_probe(step, input, now, [&](const auto& probe) VIGIL_INLINED {
            reached = split::reaches(probe, waiting.nearest);
        });
        return reached;
    }

    VIGIL_INLINE static void find(ordered_index&, const local& waiting, std::uint64_t, const Step& step,
                                  const auto& input, const auto& host, const auto& visit) {
        ordered_index::with_guarded_probe(step, input, host, [&](const auto& probe) VIGIL_INLINED {
            if (!split::reaches(probe, waiting.nearest)) [[likely]]
                return;
            waiting.heap.for_each_reached(
                [&](const target& threshold) VIGIL_INLINED { return split::reaches(probe, threshold); }, visit);
        });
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

}  // namespace vigil::detail
