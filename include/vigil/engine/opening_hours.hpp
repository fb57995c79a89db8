// When a rule with during(period) or end_at(time) is on, and when all its instances are to end together.
#pragma once

#include <cstdint>
#include <optional>
#include <vigil/core/engine_core.hpp>
#include <vigil/rule/lifecycle.hpp>

namespace vigil::detail {

// The calendars are asked at an event, and then not until their next boundary. While the rule is off there is no timer.
class opening_hours {
public:
    VIGIL_INLINE bool is_on(const auto& running, engine_core& core) {
        if (core.now >= review_at_) [[unlikely]]
            review(running, core);
        return on_;
    }

    bool was_on() const { return on_; }
    timestamp next_due() const { return on_ ? sooner(review_at_, cut_at_) : never; }

    // Why the instances end at this instant, if they do.
    std::optional<end_cause> on_instant(const auto& running, engine_core& core) {
        if (core.now < next_due()) return std::nullopt;
        if (core.now < cut_at_) return review(running, core);
        *this = {};
        return end_cause::time_up;
    }

    // A calendar that cannot answer switches the rule off, and is asked again at the next event.
    [[gnu::noinline]] std::optional<end_cause> review(const auto& running, engine_core& core) {
        std::optional<end_cause> off = end_cause::period_over;
        *this = {};
        core.guard(running.space.name, [&] { off = consult(running.rule.actions, core.now); });
        on_ = !off;
        core.wake_by(next_due());
        return off;
    }

    // If a changed calendar says that a rule which was on is not, it ends at the next instant.
    void resume(bool was_on, const auto& running, engine_core& core) {
        *this = {};
        if (!was_on || !review(running, core)) return;
        on_ = true;
        review_at_ = core.now;
    }

    void persist(auto& archive, const auto& running, engine_core& core) {
        std::uint64_t on = on_ ? 1 : 0;
        archive.greatest(on);
        if (archive.restoring()) resume(on != 0, running, core);
    }

private:
    std::optional<end_cause> consult(const auto& actions, timestamp now) {
        std::optional<end_cause> off;
        timestamp boundary = never;
        hana::for_each(actions, [&]([[maybe_unused]] const auto& action) {
            if constexpr (requires { action.when_over; }) {
                const stretch current = action.period.stretch_at(now);
                boundary = sooner(boundary, current.until);
                if (!current.on && !off) off = action.when_over;
            } else if constexpr (requires { action.cuts; }) {
                cut_at_ = sooner(cut_at_, action.cuts.next_after(now));
            }
        });
        review_at_ = std::max(boundary, later_by(now, std::chrono::nanoseconds{1}));
        return off;
    }

    timestamp review_at_ = dawn;
    timestamp cut_at_ = never;
    bool on_ = false;
};

}  // namespace vigil::detail
