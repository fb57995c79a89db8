// The matches that each key of a rule holds for its next report, and when that is due.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vigil/engine/plan.hpp>
#include <vigil/engine/roster.hpp>
#include <vigil/engine/rule_host.hpp>
#include <vigil/engine/spreading.hpp>

namespace vigil::detail {

template <class Rule>
class report_desk {
    using key = typename keying_of<Rule>::key;
    using binds = typename Rule::pattern_type::binds;
    using settings = typename Rule::action_types;

    static constexpr bool counts = has<settings, report_count>;
    static constexpr bool delays = has_kind<settings, report_delay>;
    static constexpr bool has_quota = has<settings, report_quota>;
    static constexpr bool closes = has<settings, final_report>;
    static constexpr bool reports_each = !counts && !delays && (!closes || has_quota || plan<Rule>::cools_down);

    // A match on the rule's pool, so that holding one allocates nothing.
    struct held_match {
        frame<binds> bound;
        timestamp time;

        VIGIL_INLINE void hold(const auto& source, timestamp now, block_pool& pool) {
            bound.clear();
            commit_frame<binds>(source, bound, pool);
            time = now;
        }
    };

    struct file {
        std::uint64_t held = 0;
        std::uint64_t made = 0;
        timestamp wanted = never;  // but for a cooldown
        held_match first;
        held_match last;  // unless that is the first
        [[no_unique_address]] rank_mark<is_spread<Rule>> mark;

        void persist(auto& archive) {
            archive(mark, held, made, wanted);
            if (held > 0) archive(first.bound, first.time);
            if (held > 1) archive(last.bound, last.time);
        }
    };
    using row = typename roster<key, file>::row;
    using past = past_host<const key&, std::string_view>;

public:
    using past_match = match<scope<layer<binds>, frame_chain<const frame<binds>>>, past>;

    explicit report_desk(running_rule<Rule>& running) : running_(running), files_(running.space.pool) {}

    std::uint64_t unreported() const { return unreported_; }
    std::size_t bytes() const { return files_.bytes(); }
    timestamp next_due() const { return files_.next_due(); }
    void reserve(std::size_t keys) { files_.reserve(keys); }

    void for_each_key(const auto& visit) const {
        files_.for_each([&](const row& each) { visit(files_.key_of(each)); });
    }

    // A report that is due at once goes out if the match was acted on. Any other waits for `cooled`.
    VIGIL_INLINE void take(const auto& bound, coded<key> owner, bool acted_on, timestamp cooled, engine_core& core) {
        row& filed = files_.find_or_add(owner);
        ++unreported_;
        (filed.held++ == 0 ? filed.first : filed.last).hold(bound, core.now, running_.space.pool);
        if (filed.held == 1) open(filed, core);
        if (is_spent(filed)) return;
        if constexpr (counts) {
            if (filed.held >= running_.template setting<report_count>().matches) filed.wanted = core.now;
        }
        const timestamp due = acted_on && filed.wanted <= core.now ? core.now : std::max(filed.wanted, cooled);
        if (due <= core.now) return report_and_release(filed, core);
        files_.set_deadline(filed, due);
        core.wake_by(due);
    }

    void on_instant(engine_core& core) {
        files_.for_each_due(core.now, [&](row& filed) {
            filed.mark.attend(sweep::reports, core.shard);
            report_and_release(filed, core);
        });
    }

    // Makes the last report, if there may be one. The file stays until it is forgotten.
    void close(coded<key> owner, engine_core& core) {
        if (row* const filed = files_.find(owner)) close(*filed, core);
    }
    void close_all(engine_core& core) {
        files_.for_each([&](row& filed) {
            filed.mark.attend(sweep::all_reports, core.shard);
            close(filed, core);
        });
    }

    std::uint64_t held_for(coded<key> owner) const {
        const row* const filed = files_.find(owner);
        return filed != nullptr ? filed->held : 0;
    }

    void forget(coded<key> owner) {
        if (row* const filed = files_.find(owner)) files_.erase(*filed);
    }
    void forget_all() { files_.clear(); }

    void persist(auto& archive) {
        archive.total(unreported_);
        files_.persist(archive, [](const row& each) { return each.mark.rank(); });
    }

private:
    void open(row& filed, engine_core& core) {
        if constexpr (has_quota) files_.move_to_back(filed);
        (filed.mark = {}).stamp(core.shard);
        filed.wanted = reports_each || delays ? core.now : never;  // a calendar that throws delays nothing
        if constexpr (delays) {
            core.guard(running_.space.name,
                       [&] { filed.wanted = running_.template setting<report_delay>().delay.next_after(core.now); });
        }
    }

    bool is_spent([[maybe_unused]] const row& filed) const {
        if constexpr (has_quota) {
            return filed.made >= running_.template setting<report_quota>().reports;
        } else {
            return false;
        }
    }

    void close(row& filed, engine_core& core) {
        if (filed.held != 0 && (closes || !is_spent(filed))) make_report(filed, true, core);
    }

    void report_and_release(row& filed, engine_core& core) {
        make_report(filed, false, core);
        has_quota ? files_.set_deadline(filed, never) : files_.erase(filed);
    }

    [[gnu::noinline]] void make_report(row& filed, bool is_final, engine_core& core) {
        const key& owner = files_.key_of(filed).key;
        const std::uint64_t count = std::exchange(filed.held, 0);
        unreported_ -= count;
        ++filed.made;

        const held_match& last = count == 1 ? filed.first : filed.last;
        const past at_first{filed.first.time, owner, running_.space.name, running_.space.instance};
        const past at_last{last.time, owner, running_.space.name, running_.space.instance};
        const rule_host<Rule> now{running_, core, &owner, is_final ? view_sight::closed : view_sight::open};
        const report made{now, count, past_match{{{filed.first.bound}}, at_first}, past_match{{{last.bound}}, at_last},
                          is_final};
        running_.act(core, [&](auto& action) { action.on_report(made, core); });
    }

    running_rule<Rule>& running_;
    roster<key, file> files_;
    std::uint64_t unreported_ = 0;
};

}  // namespace vigil::detail
