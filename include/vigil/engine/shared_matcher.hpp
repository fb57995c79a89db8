// Runs a pattern whose operator can hold all the attempts of a key in one row.
#pragma once

#include <algorithm>
#include <cstddef>
#include <vigil/core/direct_table.hpp>
#include <vigil/engine/census.hpp>
#include <vigil/engine/reports.hpp>
#include <vigil/engine/standing.hpp>

namespace vigil::detail {

// Such attempts fail in silence, so they need no timers: whoever asks for a count of them gets one worked out.
template <class Rule, class Shared>
class shared_matcher {
    using key = typename keying_of<Rule>::key;
    using row = typename Shared::row;

public:
    explicit shared_matcher(running_rule<Rule>& running)
        : running_(running), shared_(running.root()), rows_(running.space.pool) {}

    const Shared& logic() const { return shared_; }

    template <class Event>
    VIGIL_INLINE void on_event(const Event& event, engine_core& core) {
        running_.with_key(event, core, [&](coded<key> owner) VIGIL_INLINED {
            rule_host<Rule> host{running_, core, &owner.key};
            frame<types<>> unbound;
            if (!shared_.screen(event, root_context<true>(unbound, host))) return;
            row* const home = rows_.find_at_home(owner);
            if (home == nullptr || home->full() || room_left_ < 0) [[unlikely]]
                return take_with_care(detached(event), detached(owner.key), owner.code, core);
            take(*home, event, owner.key, core);
        });
    }

    bool misses_cache() const { return rows_.misses_cache(); }

    template <sight Sight, class Event>
    VIGIL_INLINE void foresee(std::uint64_t code) {
        rows_.template foresee<Sight>(code);
    }

    void end_key(coded<key> owner, engine_core& core) {
        row* const found = rows_.find(owner);
        if (found == nullptr) return;
        count_in_census(*found, core.now, -1);
        found->clear();
    }

    void end_all(engine_core&) {
        rows_.for_each([](const key&, row& each) { each.clear(); });
        forget_count();
    }

    // The pattern has taken other values, and the rows go on under them.
    void adapt(revision, [[maybe_unused]] engine_core& core) {
        [[maybe_unused]] const Shared old = shared_;
        remake(shared_, running_.root());
        if constexpr (requires(row& each) { shared_.adapt(each, old); }) {
            rows_.for_each(
                [&](const key&, row& each) { old.is_idle(each, core.now) ? each.clear() : shared_.adapt(each, old); });
        }
        count_room();
    }

    static void on_instant(engine_core&) {}
    static timestamp next_due() { return never; }

    std::size_t pending(timestamp now) {
        std::size_t count = 0;
        rows_.for_each(
            [&](const key&, const row& each) { shared_.for_each_pending(each, now, [&](auto...) { ++count; }); });
        return count;
    }

    std::size_t keys(timestamp now) {
        std::size_t count = 0;
        rows_.for_each([&](const key&, const row& each) { count += shared_.is_idle(each, now) ? 0U : 1U; });
        return count;
    }

    bool has_key(coded<key> owner, timestamp now) {
        const row* const found = rows_.find(owner);
        return found != nullptr && !shared_.is_idle(*found, now);
    }

    std::size_t bytes() const { return rows_.bytes(); }

    // By key, and furthest first within one.
    void list_pending(engine_core& core, std::vector<pending_attempt>& list) {
        const auto start = std::ssize(list);
        rows_.for_each([&](const key& owner, const row& each) {
            shared_.for_each_pending(each, core.now,
                                     [&](std::string_view step, std::size_t done, std::size_t needed, timestamp due) {
                                         list.push_back({running_.space.name, key_text(owner), std::string{step}, done,
                                                         needed, if_ever(due), std::string{running_.space.instance}});
                                     });
        });
        std::sort(list.begin() + start, list.end(), [](const pending_attempt& a, const pending_attempt& b) {
            return std::tie(a.key, b.done) < std::tie(b.key, a.done);
        });
    }

    void persist(auto& archive, engine_core& core) {
        if (archive.restoring()) end_all(core);
        const auto each_row = [&](const auto& put) {
            rows_.for_each([&](const key& owner, row& each) {
                if (!shared_.is_idle(each, core.now)) put({}, owner, each);
            });
        };
        const auto add = [&](coded<key> owner) -> row& {
            row* found = rows_.find_at_home(owner);
            if (found == nullptr) found = rows_.find_away(owner, keeper{*this, core.now}, [] { return true; });
            found->clear();
            return *found;
        };
        archive.template rows<key>(each_row, add, [&](row& each) { shared_.persist(each, archive); });
        if (archive.restoring()) count_room();
    }

    void tidy(timestamp now) { rows_.sweep(keeper{*this, now}); }

    // A key's events are in blocks that start at a few and double.
    void reserve(std::size_t attempts, std::size_t keys) {
        rows_.reserve(keys);
        std::size_t largest = 0;
        for_each_type<typename plan<Rule>::pattern_events>(
            [&]<class Event> { largest = std::max(largest, sizeof(Event)); });
        running_.space.pool.reserve((2 * attempts + 12 * keys) * (largest + sizeof(timestamp)));
    }

private:
    struct keeper {
        shared_matcher& matcher;
        timestamp now;

        VIGIL_INLINE bool is_idle(const row& each) const { return matcher.shared_.is_idle(each, now); }
        VIGIL_INLINE void discard(const row& idle) const { matcher.room_left_ += idle.capacity(); }

        // A new key is likely to be a cold one, so it does not inherit a hot key's room.
        VIGIL_INLINE void recycle(row& idle) const {
            constexpr std::uint32_t most_inherited = 16;
            if (idle.capacity() <= most_inherited) [[likely]]
                return idle.clear();
            discard(idle);
            remake(idle);
        }
    };

    VIGIL_INLINE void take(row& home, const auto& event, const key& owner, engine_core& core) {
        rule_host<Rule> host{running_, core, &owner};
        frame<types<>> unbound;
        const bool opened =
            shared_.take(home, event, root_context<true>(unbound, host),
                         [&](const auto& finish) VIGIL_INLINED { report_matches(finish, detached(owner), core); });
        running_.tell([&](auto& observer) VIGIL_INLINED { observer.on_opened_shared(opened); });
    }

    // For a key that is new, displaced or out of room, and for a rule that may be at its limit.
    [[gnu::noinline]] void take_with_care(const auto& event, const key& owner, std::uint64_t code, engine_core& core) {
        row* home = rows_.find_at_home({owner, code});
        if (home == nullptr) {
            home = rows_.find_away({owner, code}, keeper{*this, core.now},
                                   [&]() VIGIL_INLINED { return shared_.could_open(event, core.now); });
            if (home == nullptr) return;
        }
        if (home->full()) make_room(*home, event, core.now);
        if (room_left_ < 0) [[unlikely]]
            count_in_census(*home, core.now, -1);
        take(*home, event, owner, core);
        if (room_left_ < 0) [[unlikely]]
            enforce_limit(*home, core);
    }

    // `finish` calls its argument with each match, until that says that the key's attempts are to be dropped.
    [[gnu::noinline]] void report_matches(auto finish, const key& owner, engine_core& core) {
        finish([&](const auto& bound) VIGIL_INLINED {
            running_.report_match_here(bound, core, owner, view_sight::open);
            return Rule::policy == overlap::skip_past_match || running_.has_had_enough(owner);
        });
    }

    std::int64_t limit() const {
        return static_cast<std::int64_t>(std::min(running_.rule.most_pending, std::size_t{1} << 62U));
    }

    void forget_count() {
        headroom_ = 0;
        census_.abandon();
    }

    void count_room() {
        room_left_ = limit();
        forget_count();
        rows_.for_each([&](const key&, const row& each) { room_left_ -= each.capacity(); });
    }

    VIGIL_INLINE void make_room(row& home, const auto& event, timestamp now) {
        if (room_left_ >= 0) forget_count();  // events have not been counted while there was room
        room_left_ += home.capacity();
        shared_.make_room(home, event, now, running_.space.pool);
        room_left_ -= home.capacity();
    }

    [[gnu::noinline]] void count_in_census(const row& each, timestamp now, std::int64_t sign) {
        if (census_.is_kept()) for_each_deadline(each, now, [&](timestamp due) { census_.add(due, sign); });
    }

    void for_each_deadline(const row& each, timestamp now, const auto& visit) const {
        shared_.for_each_pending(each, now, [&](auto, auto, auto, timestamp due) { visit(due); });
    }

    // There are never more attempts than places for events, so they are counted only when those exceed the limit.
    [[gnu::noinline]] void enforce_limit(row& home, engine_core& core) {
        if (headroom_ != 0) return static_cast<void>(--headroom_);
        count_in_census(home, core.now, 1);
        const std::size_t count = census_.is_kept() ? census_.total_after_event(core.now) : count_afresh(core.now);
        if (count <= running_.rule.most_pending) return;
        count_in_census(home, core.now, -1);
        shared_.refuse_newest(home);
        count_in_census(home, core.now, 1);
        running_.tell([](auto& observer) { observer.on_refused(nullptr); });
        running_.report_limit(core);
    }

    // A walk over the rows must last for many events: on the room that it finds, or else as a running count.
    [[gnu::cold]] std::size_t count_afresh(timestamp now) {
        const std::size_t count = pending(now);
        const std::size_t room = running_.rule.most_pending - std::min(running_.rule.most_pending, count);
        if (room >= rows_.size() / 16) {
            headroom_ = room;
        } else {
            census_.clear();
            rows_.for_each([&](const key&, const row& each) {
                for_each_deadline(each, now, [&](timestamp due) { census_.enter(due); });
            });
            census_.keep_for(4 * rows_.size());
        }
        return count;
    }

    running_rule<Rule>& running_;
    Shared shared_;
    direct_table<key, row> rows_;
    std::int64_t room_left_ = limit();
    std::size_t headroom_ = 0;  // events that can come before the attempts must be counted again
    census census_;
};

}  // namespace vigil::detail
