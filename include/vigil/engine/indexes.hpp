// How the attempts that wait at a step are found from an event: all, by an equality, by a threshold, or by several.
//
// An index only narrows the search, and each attempt that it finds still tests the whole condition. Each has a `hook`
// in the attempt, a `local` part in the key's partition, and an `entry` that says how an attempt wants to be filed.
// ask() fills that in, unless no event can fit.
#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <optional>
#include <tuple>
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
    static constexpr bool reads_partition = true;

    VIGIL_INLINE static void ask(std::optional<entry>& wanted, const auto&, const auto&) { wanted.emplace(); }
    static bool is_filed_as(const hook&, const local&, entry, std::uint64_t) { return true; }
    VIGIL_INLINE static void insert(hook& member, local& waiting, entry, std::uint64_t, block_pool&) {
        waiting.push_back(member);
    }
    VIGIL_INLINE static void erase(hook& member, local& waiting) { waiting.erase(member); }
    static void reserve(std::size_t, block_pool&) {}
    static std::size_t bytes() { return 0; }
};

// The two sides of a comparison that a step's index is built on.
template <class Step, class Term>
struct indexed_term {
    using split = typename Term::split;
    using event = typename Step::name::event;

    // Calls `use` with the attempt's side, unless that is unknown.
    VIGIL_INLINE static void with_target(const Step& step, const auto& cx, const auto& use) {
        cx.host.guard([&]() VIGIL_INLINED {
            const auto reading = cx.reading_of(awaited_candidate<typename Step::name>{});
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

// One table for all keys, so that an event which only this step hears needs no lookup of its key.
template <class Step, class Term>
class hash_index : public indexed_term<Step, Term> {
    using split = typename Term::split;

public:
    using hook = chain_hook;
    using local = nothing<hash_index>;
    using entry = std::uint64_t;

    static constexpr bool finds_other_keys = true;
    static constexpr bool reads_partition = false;

    VIGIL_INLINE static void ask(std::optional<entry>& code, const Step& step, const auto& cx) {
        hash_index::with_target(step, cx, [&](const auto& target) VIGIL_INLINED { code = split::code(target); });
    }

    static bool is_filed_as(const hook& member, const local&, entry value, std::uint64_t key) {
        return member.code == combine_codes(key, value);
    }

    VIGIL_INLINE void insert(hook& member, local&, entry value, std::uint64_t key, block_pool&) {
        chains_.insert(member, combine_codes(key, value));
    }

    VIGIL_INLINE void erase(hook& member, local&) { chains_.erase(member); }

    VIGIL_INLINE void find(const local&, std::uint64_t key, const Step& step, const auto& input, const auto& host,
                           const auto& visit) {
        hash_index::with_guarded_probe(step, input, host, [&](const auto& probe) VIGIL_INLINED {
            for (hook* at = &chains_.find(combine_codes(key, split::code(probe))); at != &end_;
                 at = &hash_chains::find_next(*at)) {
                visit(*at);
            }
        });
    }

    void reserve(std::size_t attempts, block_pool&) { chains_.reserve(attempts); }
    std::size_t bytes() const { return chains_.bytes(); }

private:
    chain_hook end_;
    hash_chains chains_{end_};
};

template <class Step, class Term>
class ordered_index : public indexed_term<Step, Term> {
    using split = typename Term::split;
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
    static constexpr bool reads_partition = true;

    // Nothing reaches a NaN, and it has no place in an order.
    VIGIL_INLINE static void ask(std::optional<entry>& threshold, const Step& step, const auto& cx) {
        ordered_index::with_target(step, cx, [&](const target& value) VIGIL_INLINED {
            if (std::less_equal<>{}(value, value)) threshold = value;
        });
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

    VIGIL_INLINE static bool reaches_any(const local& waiting, const Step& step, const auto& input, timestamp now) {
        bool reached = false;
        ordered_index::with_probe(step, input, now, [&](const auto& probe) VIGIL_INLINED {
            reached = split::reaches(probe, waiting.nearest);
        });
        return reached;
    }

    VIGIL_INLINE static void find(const local& waiting, std::uint64_t, const Step& step, const auto& input,
                                  const auto& host, const auto& visit) {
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

// For comparisons joined with ||. An attempt is filed under each, and may be found through several.
template <class... Indexes>
class either_index {
public:
    struct hook : tagged<Indexes, typename Indexes::hook>... {
        VIGIL_INLINE bool linked() const { return (tagged<Indexes, typename Indexes::hook>::linked() || ...); }
    };
    struct local : tagged<Indexes, typename Indexes::local>... {};
    struct entry : tagged<Indexes, std::optional<typename Indexes::entry>>... {};

    static constexpr bool finds_other_keys = (Indexes::finds_other_keys || ...);
    static constexpr bool reads_partition = (Indexes::reads_partition || ...);

    VIGIL_INLINE static void ask(std::optional<entry>& wanted, const auto& step, const auto& cx) {
        entry& each = wanted.emplace();
        (Indexes::ask(of<Indexes>(each), step, cx), ...);
    }

    static bool is_filed_as(const hook& member, const local& waiting, const entry& wanted, std::uint64_t key) {
        return ((of<Indexes>(member).linked() && of<Indexes>(wanted)
                     ? Indexes::is_filed_as(of<Indexes>(member), of<Indexes>(waiting), *of<Indexes>(wanted), key)
                     : !of<Indexes>(member).linked() && !of<Indexes>(wanted)) &&
                ...);
    }

    VIGIL_INLINE void insert(hook& member, local& waiting, const entry& wanted, std::uint64_t key, block_pool& pool) {
        for_each([&]<class Index>(Index& index) VIGIL_INLINED {
            if (of<Index>(wanted)) index.insert(of<Index>(member), of<Index>(waiting), *of<Index>(wanted), key, pool);
        });
    }

    VIGIL_INLINE void erase(hook& member, local& waiting) {
        for_each([&]<class Index>(Index& index) VIGIL_INLINED {
            if (of<Index>(member).linked()) index.erase(of<Index>(member), of<Index>(waiting));
        });
    }

    VIGIL_INLINE static bool reaches_any(const local& waiting, const auto& step, const auto& input, timestamp now) {
        return (Indexes::reaches_any(of<Indexes>(waiting), step, input, now) || ...);
    }

    // What one side throws does not keep the others from being asked.
    VIGIL_INLINE void find(const local& waiting, std::uint64_t key, const auto& step, const auto& input,
                           const auto& host, const auto& visit) {
        for_each([&]<class Index>(Index& index) VIGIL_INLINED {
            index.find(of<Index>(waiting), key, step, input, host,
                       [&](typename Index::hook& member) VIGIL_INLINED { visit(owner_of<hook, Index>(member)); });
        });
    }

    void reserve(std::size_t attempts, block_pool& pool) {
        for_each([&](auto& index) { index.reserve(attempts, pool); });
    }
    std::size_t bytes() const { return (std::get<Indexes>(indexes_).bytes() + ...); }

private:
    template <class Index, class Part>
    VIGIL_INLINE static Part& of(tagged<Index, Part>& whole) {
        return whole;
    }
    template <class Index, class Part>
    VIGIL_INLINE static const Part& of(const tagged<Index, Part>& whole) {
        return whole;
    }

    VIGIL_INLINE void for_each(const auto& visit) { (visit(std::get<Indexes>(indexes_)), ...); }

    std::tuple<Indexes...> indexes_;
};

template <class Step, class Term>
using index_on =
    std::conditional_t<Term::kind == index_kind::ordered, ordered_index<Step, Term>, hash_index<Step, Term>>;

template <class Step, class Term>
std::type_identity<index_on<Step, Term>> index_on_each(types<Term>*);
template <class Step, class First, class Second, class... Others>
std::type_identity<either_index<index_on<Step, First>, index_on<Step, Second>, index_on<Step, Others>...>>
index_on_each(types<First, Second, Others...>*);

template <class Step, bool Unique>
auto choose_index() {
    using term = index_term<decltype(Step::condition), typename Step::name>;
    if constexpr (!Unique || term::kind == index_kind::none) {
        return std::type_identity<list_index>{};
    } else {
        return decltype(index_on_each<Step>(static_cast<typename term::alternatives*>(nullptr))){};
    }
}

}  // namespace vigil::detail
