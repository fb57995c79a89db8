// Runs a pattern whose operator can hold all the attempts of a key in one row.
#pragma once

#include <algorithm>
#include <cstddef>
#include <vigil/core/key_table.hpp>
#include <vigil/core/list.hpp>
#include <vigil/engine/running_rule.hpp>

namespace vigil::detail {

// Such attempts fail in silence, so no timer need fire on time for them: rows that have gone quiet are swept as
// new ones come, and whoever asks for a count gets an exact one.
template <class Rule, class Shared>
class shared_matcher {
    using key = typename keying_of<Rule>::key;

    struct review : list_hook {
        timestamp due;
    };
    struct contents : only_if<Shared::expires, review> {
        typename Shared::row attempts;
    };
    using table = key_table<key, contents>;
    using row = typename table::row;

public:
    explicit shared_matcher(running_rule<Rule>& running) : running_(running), shared_(running.root()) {}

    const Shared& logic() const { return shared_; }

    template <class Event>
    VIGIL_INLINE void on_event(const Event& event, engine_core& core) {
        running_.with_key(event, core, [&](coded<key> owner) {
            rule_host<Rule> host{running_, core, &owner.key};
            frame<types<>> unbound;
            const auto cx = root_context<true>(unbound, host);
            if (!shared_.screen(event, cx)) return;

            row* home = &rows_.find(owner);
            const auto verdict = shared_.look(home->attempts, event, cx);
            if (rows_.is_vacant(*home)) {
                if (!Shared::opens(verdict)) return;
                home = &add_row(owner, core.now);
            }
            held_ -= home->attempts.size();
            shared_.take(home->attempts, event, verdict, cx, [&](const auto& bound) {
                host.report_match(bound);
                return Rule::policy == overlap::skip_past_match;
            });
            held_ += home->attempts.size();
            if (Shared::opens(verdict) && --headroom_ < 0) [[unlikely]] enforce_limit(*home, core);
            if (home->attempts.size() == 0) erase(*home);
        });
    }

    static void on_instant(engine_core&) {}
    static timestamp next_due() { return never; }

    std::size_t pending(timestamp now) const {
        std::size_t count = 0;
        rows_.for_each([&](const row& each) { count += shared_.pending(each.attempts, now); });
        return count;
    }

    std::size_t keys(timestamp now) const {
        std::size_t count = 0;
        rows_.for_each([&](const row& each) { count += is_idle(each, now) ? 0U : 1U; });
        return count;
    }

    bool has_key(coded<key> owner, timestamp now) const { return !is_idle(rows_.find(owner), now); }

    void tidy(timestamp now) {
        while (review_one(now)) {
        }
    }

    void reserve(std::size_t, std::size_t keys) { rows_.reserve(keys); }

private:
    bool is_idle(const row& each, timestamp now) const { return shared_.is_idle(each.attempts, now); }

    row& add_row(coded<key> owner, timestamp now) {
        static_cast<void>(review_one(now) && review_one(now));
        row& added = rows_.insert(owner);
        schedule_review(added, now);
        return added;
    }

    void schedule_review([[maybe_unused]] row& each, [[maybe_unused]] timestamp now) {
        if constexpr (Shared::expires) {
            each.due = later_by(now, shared_.lifetime());
            reviews_.push_back(each);
        }
    }

    bool review_one([[maybe_unused]] timestamp now) {
        if constexpr (Shared::expires) {
            if (reviews_.empty()) return false;
            row& oldest = static_cast<row&>(reviews_.front());
            if (now < oldest.due || oldest.due == never) return false;
            if (is_idle(oldest, now)) {
                erase(oldest);
            } else {
                oldest.unlink();
                schedule_review(oldest, now);
            }
        }
        return Shared::expires;
    }

    void erase(row& idle) {
        held_ -= idle.attempts.size();
        if constexpr (Shared::expires) idle.unlink();
        rows_.erase(idle);
    }

    // There are never more attempts than events held, so they are counted only when those exceed the limit.
    [[gnu::noinline]] void enforce_limit(row& home, engine_core& core) {
        const std::size_t limit = running_.rule.most_pending;
        const std::size_t count = held_ <= limit ? held_ : pending(core.now);
        headroom_ = static_cast<std::ptrdiff_t>(std::min<std::size_t>(limit - std::min(count, limit), 1U << 30U));
        if (count <= limit) return;
        held_ -= home.attempts.size();
        shared_.refuse_newest(home.attempts, core.now);
        held_ += home.attempts.size();
        running_.report_limit(core);
    }

    running_rule<Rule>& running_;
    Shared shared_;
    table rows_;
    hook_list reviews_;
    std::size_t held_ = 0;
    std::ptrdiff_t headroom_ = 0;  // attempts that can open before the limit could be passed
};

}  // namespace vigil::detail
