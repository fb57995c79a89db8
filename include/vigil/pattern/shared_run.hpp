// The attempts of a rule that is one consecutive, when its conditions read only the event and the one before it.
//
// A key's run is stored once, and an event costs a few bit operations however many attempts are pending. Which
// attempts those are is worked out only on a match, by walking back from the end of the run.
#pragma once

#include <cstdint>
#include <memory>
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
        [[no_unique_address]] only_if<has_alternatives, std::uint64_t> choices{};

        template <class Event>
        entry(const Event& given, positions by, [[maybe_unused]] std::uint64_t fitting) : event(given), taken(by) {
            if constexpr (has_alternatives) choices = fitting;
        }
    };

public:
    // The last entry is in the row itself, so an event reads nothing else and only writes to the buffer.
    // A row with no attempts still has a last entry, which no position has taken.
    struct row {
        buffer<entry> earlier;
        union {
            entry held;  // once the buffer has room
        };

        row() {}  // NOLINT(*-equals-default): the union has no such constructor
        row(row&& other) noexcept : earlier(std::move(other.earlier)) {
            if (!is_begun()) return;
            std::construct_at(&held, std::move(other.held));
            std::destroy_at(&other.held);
        }
        ~row() {
            if (is_begun()) std::destroy_at(&held);
        }

        bool is_begun() const { return earlier.capacity() != 0; }
        entry& last() { return held; }
        const entry& last() const { return held; }

        void begin_with(const auto& event, block_pool& pool) {
            entry first{event, 0, 0};
            earlier.grow(pool, 2);
            std::construct_at(&held, std::move(first));
        }

        void clear() {
            earlier.clear();
            if (is_begun()) last().taken = 0;
        }

        VIGIL_INLINE void foresee() const { __builtin_prefetch(earlier.end()); }
        bool full() const { return earlier.full(); }
        std::uint32_t capacity() const { return is_begun() ? earlier.capacity() + 1 : 0; }
        std::uint32_t size() const { return earlier.size() + 1; }
        entry& operator[](std::uint32_t at) { return at < earlier.size() ? earlier[at] : last(); }
        const entry& operator[](std::uint32_t at) const { return at < earlier.size() ? earlier[at] : last(); }
    };

    static constexpr bool always_usable = false;

    explicit shared_run(const Pattern& whole) : pattern_(whole), automaton_(whole.rounds) {}

    bool usable() const { return automaton_.usable(); }
    static bool screen(const auto&, const auto&) { return true; }

    VIGIL_INLINE bool could_open(const auto& input, timestamp now) const {
        bool fits = false;
        for_each_index<Pattern::choices_in[0]>([&]<std::size_t C>() VIGIL_INLINED {
            // A condition that throws here is tested again by take(), which reports it.
            attempt_to([&]() VIGIL_INLINED { fits = fits || passes_screen(pattern_.template part<C>(), input, now); },
                       [&]() VIGIL_INLINED { fits = true; });
        });
        return fits;
    }

    template <class Event>
    [[gnu::noinline]] void make_room(row& key, const Event& input, timestamp, block_pool& pool) const {
        if (!key.is_begun()) return key.begin_with(input, pool);
        drop_ended(key);
        key.earlier.reserve(pool, std::size_t{key.earlier.size()} * 3 / 2 + 2);
    }

    // For a row that is not full. Returns whether the event opened an attempt.
    template <class Event>
    VIGIL_INLINE bool take(row& key, const Event& input, const auto& cx, const auto& complete) const {
        const verdict seen = look(key, input, cx);
        const positions starting = seen.fitting & automaton::start;
        const positions going_on = automaton_.follow(key.last().taken & ~opened) & seen.fitting;

        // Written whether or not the run goes on: that is the branch which cannot be predicted.
        key.earlier.append_to_room(std::move(key.last()));
        key.earlier.truncate(key.earlier.size() & static_cast<std::uint32_t>(mask_if(going_on != 0)));
        remake(key.last(), input, going_on | starting | starting * opened, seen.choices);
        if (((going_on | starting) & automaton_.end()) != 0) [[unlikely]]
            complete([this, &key, &pool = cx.pool()](const auto& report) { this->finish(key, pool, report); });
        return starting != 0;
    }

    // Attempts are not told apart here: all but a fresh one are shown at the furthest step that any has reached.
    void for_each_pending(const row& key, timestamp, const auto& visit) const {
        if (is_idle(key, {})) return;
        const auto step_at = [&](positions among) {
            return automaton_.leftmost_step(std::bit_floor(among & (2 * automaton_.end() - 1)));
        };
        const positions taken = key.last().taken & ~opened;
        walk_back(key, ~opened, [&](std::uint32_t at, positions live) {
            if (!begins(key[at], live)) return;
            const positions reached = at + 1 == key.size() ? automaton::start : taken;
            visit(Pattern::names[step_at(automaton_.follow(reached))], step_at(reached) + 1, Pattern::step_count,
                  never);
        });
    }

    static bool is_idle(const row& key, timestamp) { return !key.is_begun() || key.last().taken == 0; }

    void refuse_newest(row& key) const {
        key.last().taken &= ~opened;
        forget_ended(key);
    }

    // Each event is saved with the steps that took it, from which its positions follow.
    void persist(row& key, auto& archive) const {
        const std::size_t count = archive.count(key.size());
        for (std::uint32_t at = 0; at < count; ++at) {
            if (!archive.restoring()) {
                persist(key[at], archive);
                continue;
            }
            entry added{front_of<events>{}, 0, 0};
            persist(added, archive);
            added.taken &= reachable(added.taken, at == 0 ? 0 : key.last().taken);
            if (!key.is_begun()) key.begin_with(front_of<events>{}, archive.pool());
            if (at != 0) key.earlier.append(archive.pool(), std::move(key.last()));
            remake(key.last(), std::move(added));
        }
    }

private:
    void persist(entry& each, auto& archive) const {
        std::uint64_t steps = 0;
        for (std::size_t step = 0; step < Pattern::step_count; ++step)
            steps |= std::uint64_t{(each.taken & automaton_.of_step(step)) != 0} << step;
        bool opens = (each.taken & opened) != 0;
        archive(steps, opens, each.choices);
        if constexpr (one_type) {
            archive.event(each.event);
        } else {
            archive.one_of(each.event, [&](auto& event) { archive.event(event); });
        }
        if (!archive.restoring()) return;
        each.taken = opens ? opened : 0;
        for (std::size_t step = 0; step < Pattern::step_count; ++step)
            each.taken |= (steps >> step & 1U) != 0 ? automaton_.of_step(step) : 0;
    }

    // The positions that an entry can hold after one that holds `before`.
    positions reachable(positions taken, positions before) const {
        return automaton_.follow(before & ~opened) | ((taken & opened) != 0 ? opened | automaton::start : 0);
    }

    struct verdict {
        positions fitting = 0;
        std::uint64_t choices = 0;
    };

    // Tests every step, wanted or not: that costs less than a branch on the direction of a price.
    template <class Event, class Context>
    VIGIL_INLINE verdict look(const row& key, const Event& input, const Context& cx) const {
        using before = binding<step_name<Event, "previous">, one_type ? arity::one : arity::optional>;
        lent_frame<types<before>> adjacent;
        if constexpr (one_type) slot_of<typename before::name>(adjacent) = {&key.last().event, 1};
        auto beside = root_context<false>(adjacent, cx.host).template at<root_place::seeing<types<before>>>();

        verdict seen;
        for_each_index<Pattern::choice_count>([&]<std::size_t C>() VIGIL_INLINED {
            const std::uint64_t fits = mask_if(beside.fits(pattern_.template part<C>(), input));
            seen.fitting |= automaton_.of_step(Pattern::step_of[C]) & fits;
            seen.choices |= fits & std::uint64_t{1} << C;
        });
        return seen;
    }

    static bool begins(const entry& at, positions live) {
        return (at.taken & opened) != 0 && (live & automaton::start) != 0;
    }

    // Visits the entries from last to first, each with those of its positions that lead to `goal` at the last.
    void walk_back(const row& key, positions goal, const auto& visit) const {
        positions live = 0;
        for (std::uint32_t at = key.size(); at-- > 0;) {
            const positions taken = key[at].taken & ~opened;
            live = at + 1 == key.size() ? taken & goal : automaton_.leading_to(taken, live);
            if (live == 0) return;
            visit(at, live);
        }
    }

    // Lets go of the entries before the oldest pending attempt.
    void drop_ended(row& key) const {
        std::uint32_t oldest = key.earlier.size();
        walk_back(key, ~opened,
                  [&](std::uint32_t at, positions live) { oldest = begins(key[at], live) ? at : oldest; });
        key.earlier.drop_front(oldest);
    }

    // Removes the positions that only attempts which have since ended were holding.
    void forget_ended(row& key) const {
        positions before = 0;
        for (std::uint32_t at = 0; at < key.size(); ++at) before = key[at].taken &= reachable(key[at].taken, before);
        drop_ended(key);
    }

    void finish(row& key, block_pool& pool, const auto& report) const {
        buffer<positions> live;  // backwards
        walk_back(key, automaton_.end(), [&](std::uint32_t, positions leading) { live.append(pool, leading); });
        for (std::uint32_t length = live.size(); length > 0; --length) {
            entry& first = key[key.size() - length];
            if (!begins(first, live[length - 1])) continue;
            first.taken &= ~opened;
            frame<typename Pattern::binds> bound;
            name_events(key, live.view().first(length), bound, pool);
            if (report(bound)) return key.clear();
        }
        forget_ended(key);
    }

    // Gives each event to the leftmost name that still leads to the end.
    void name_events(const row& key, std::span<const positions> live, auto& bound, block_pool& pool) const {
        positions allowed = automaton::start;
        for (std::size_t left = live.size(); left-- > 0;) {
            const entry& at = key[key.size() - 1 - static_cast<std::uint32_t>(left)];
            const std::size_t step = automaton_.leftmost_step(allowed & live[left]);
            allowed = automaton_.follow(allowed & live[left] & automaton_.of_step(step));
            bool named = false;
            for_each_index<Pattern::choice_count>([&]<std::size_t C> {
                if (named || Pattern::step_of[C] != step) return;
                if constexpr (has_alternatives) {
                    if ((at.choices >> C & 1U) == 0) return;
                }
                using name = typename Pattern::template choice<C>::name;
                slot_of<name>(bound).add(event_in<typename name::event>(at), live.size() - left, pool);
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
