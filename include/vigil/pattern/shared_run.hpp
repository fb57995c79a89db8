// The attempts of a rule that is one consecutive, when its conditions read only the event and the one before it.
//
// A key's run is stored once, and an event costs a few bit operations however many attempts are pending. Which
// attempts those are is worked out only on a match, by walking back from the end of the run.
#pragma once

#include <cstdint>
#include <variant>
#include <vigil/pattern/run_automaton.hpp>

namespace vigil::detail {

template <class Pattern>
class shared_run {
    using automaton = run_automaton<Pattern::step_count>;
    using positions = typename automaton::positions;
    using events = typename Pattern::events;

    static constexpr bool one_type = size_of<events> == 1;
    static constexpr bool has_alternatives = Pattern::choice_count != Pattern::step_count;
    static constexpr positions opened = automaton::start << automaton::capacity;

    struct entry {
        std::conditional_t<one_type, front_of<events>, applied<events, std::variant>> event;
        positions taken;  // with `opened` if a pending attempt began here
        [[no_unique_address]] only_if<has_alternatives, std::uint64_t> choices;
    };

public:
    struct row {
        buffer<entry> run;
        positions next = 0;

        std::uint32_t size() const { return run.size(); }
        void clear() {
            run.clear();
            next = 0;
        }
    };

    struct verdict {
        positions fitting = 0;
        std::uint64_t choices = 0;
    };

    static constexpr bool expires = false;
    static constexpr bool always_usable = false;

    explicit shared_run(const Pattern& whole) : pattern_(whole), automaton_(whole.rounds) {}

    bool usable() const { return automaton_.usable(); }
    static bool screen(const auto&, const auto&) { return true; }
    static bool opens(verdict seen) { return (seen.fitting & automaton::start) != 0; }

    // Tests every step, wanted or not: that costs less than a branch on the direction of a price.
    template <class Event, class Context>
    VIGIL_INLINE verdict look(const row& key, const Event& input, const Context& cx) const {
        using before = binding<step_name<Event, "previous">, arity::optional>;
        lent_frame<types<before>> adjacent;
        if constexpr (one_type) {
            if (!key.run.empty()) slot_of<typename before::name>(adjacent) = {{&key.run.back().event, 1}, 1};
        }
        const auto beside = root_context<false>(adjacent, cx.host).template at<root_place::seeing<types<before>>>();

        verdict seen;
        for_each_index<Pattern::choice_count>([&]<std::size_t C> {
            const std::uint64_t fits = beside.fits(pattern_.template part<C>(), input) ? 1 : 0;
            seen.fitting |= automaton_.of_step(Pattern::step_of[C]) & (0 - fits);
            seen.choices |= fits << C;
        });
        return seen;
    }

    // `complete` returns whether the key's attempts are to be dropped.
    VIGIL_INLINE void take(row& key, const auto& input, verdict seen, const auto& cx, const auto& complete) const {
        const positions going_on = key.next & seen.fitting;
        const positions starting = seen.fitting & automaton::start;
        const positions taken = going_on | starting;
        key.run.truncate(key.run.size() & (0U - std::uint32_t{going_on != 0}));
        key.next = automaton_.follow(taken);
        if (taken == 0) return;

        if (key.run.full()) [[unlikely]] make_room(key, cx.pool());
        entry& added = key.run.append(cx.pool(), entry{input, taken | starting * opened, {}});
        if constexpr (has_alternatives) added.choices = seen.choices;
        if ((taken & automaton_.end()) != 0) [[unlikely]] finish(key, cx.pool(), complete);
    }

    std::size_t pending(const row& key, timestamp) const {
        std::size_t count = 0;
        walk_back(key, ~opened, [&](std::uint32_t at, positions live) { count += begins(key.run[at], live) ? 1U : 0U; });
        return count;
    }

    static bool is_idle(const row& key, timestamp) { return key.run.empty(); }

    void refuse_newest(row& key, timestamp) const {
        key.run.back().taken &= ~opened;
        forget_ended(key);
    }

private:
    static bool begins(const entry& at, positions live) { return (at.taken & opened) != 0 && (live & automaton::start) != 0; }

    // Visits the entries from last to first, each with those of its positions that lead to `goal` at the last.
    void walk_back(const row& key, positions goal, const auto& visit) const {
        positions live = 0;
        for (std::uint32_t at = key.run.size(); at-- > 0;) {
            const positions taken = key.run[at].taken & ~opened;
            live = at + 1 == key.run.size() ? taken & goal : automaton_.leading_to(taken, live);
            if (live == 0) return;
            visit(at, live);
        }
    }

    std::uint32_t oldest_pending(const row& key) const {
        std::uint32_t oldest = key.run.size();
        walk_back(key, ~opened, [&](std::uint32_t at, positions live) { oldest = begins(key.run[at], live) ? at : oldest; });
        return oldest;
    }

    [[gnu::noinline]] void make_room(row& key, block_pool& pool) const {
        key.run.drop_front(oldest_pending(key));
        key.run.reserve(pool, std::size_t{key.run.size()} * 2 + 4);
    }

    // Removes the positions that only attempts which have since ended were holding.
    void forget_ended(row& key) const {
        key.next = 0;
        for (entry& each : key.run) {
            each.taken &= key.next | ((each.taken & opened) != 0 ? opened | automaton::start : 0);
            key.next = automaton_.follow(each.taken & ~opened);
        }
        key.run.drop_front(oldest_pending(key));
    }

    [[gnu::noinline]] void finish(row& key, block_pool& pool, const auto& complete) const {
        buffer<positions> live;  // backwards
        walk_back(key, automaton_.end(), [&](std::uint32_t, positions leading) { live.append(pool, leading); });
        for (std::uint32_t length = live.size(); length > 0; --length) {
            entry& first = key.run[key.run.size() - length];
            if (!begins(first, live[length - 1])) continue;
            first.taken &= ~opened;
            frame<typename Pattern::binds> bound;
            name_events(&first, live.view().first(length), bound, pool);
            if (complete(bound)) return key.clear();
        }
        forget_ended(key);
    }

    // Gives each event to the leftmost name that still leads to the end.
    void name_events(const entry* at, std::span<const positions> live, auto& bound, block_pool& pool) const {
        positions allowed = automaton::start;
        for (std::size_t left = live.size(); left-- > 0; ++at) {
            const std::size_t step = automaton_.leftmost_step(allowed & live[left]);
            allowed = automaton_.follow(allowed & live[left] & automaton_.of_step(step));
            bool named = false;
            for_each_index<Pattern::choice_count>([&]<std::size_t C> {
                if (named || Pattern::step_of[C] != step) return;
                if constexpr (has_alternatives) {
                    if ((at->choices >> C & 1U) == 0) return;
                }
                using name = typename Pattern::template choice<C>::name;
                slot_of<name>(bound).add(event_in<typename name::event>(*at), live.size() - left, pool);
                named = true;
            });
        }
    }

    template <class Event>
    static const Event& event_in(const entry& at) {
        if constexpr (one_type) {
            return at.event;
        } else {
            return std::get<Event>(at.event);
        }
    }

    const Pattern& pattern_;
    automaton automaton_;
};

}  // namespace vigil::detail
