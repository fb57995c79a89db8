// count_in_window(n, d, e) completes at the event that makes n fitting events span less than d, and binds those n.
#pragma once

#include <cstdint>
#include <vigil/pattern/count_window.hpp>
#include <vigil/pattern/survey.hpp>
#include <vigil/pattern/timed.hpp>

namespace vigil {
namespace detail {

template <class Pattern>
class shared_count;

template <class Span, pattern Step>
struct count_pattern : timed_base<count_pattern<Span, Step>, Span, Step> {
    using event = typename Step::name::event;
    using binds = as_many<typename Step::binds>;

    template <class Place, std::size_t>
    using place_of = typename Place::template part<0, role::only_opens>;

    using shared = std::conditional_t<timetable<Span> && !node_remembers<Step>, shared_count<count_pattern>, void>;

    static constexpr bool overlaps = true;
    static constexpr bool searches = true;
    static constexpr bool may_complete_at_start = false;
    static constexpr std::string_view spelling = "count_in_window";
    static constexpr std::int64_t most_needed = 100'000'000;

    struct state {
        count_window<event> window;
        [[no_unique_address]] only_if<!timetable<Span>, fixed_span> length{};  // computed once, at the start
        std::uint32_t count = 1;                                               // as it was at the start
        bool anchored = false;

        // A user's operator may also save one that it has not started, or that has completed.
        void persist(auto& archive) {
            archive(count, anchored);
            if constexpr (!timetable<Span>) archive(length.length);
            archive.require(count != 0, "a positive count");
            window.persist(archive, count);
            if (archive.restoring() && window.size() == 0) anchored = false;
        }
    };

    std::int64_t needed;

    constexpr count_pattern(std::int64_t count, Span length, Step step)
        : timed_base<count_pattern, Span, Step>(std::move(length), std::move(step)), needed(count) {}

    template <class Place>
    void validate(const validator& valid) const {
        this->span.validate(valid, spelling);
        valid.require(needed > 0 && needed <= most_needed, spelling, "needs a count from 1 to 100,000,000");
    }

    // A window's deadlines must stay in order.
    bool can_resume(const count_pattern& old) const {
        if constexpr (timetable<Span>) {
            if (this->span != old.span) return false;
        }
        return needed == old.needed;
    }

    std::string describe() const {
        return fmt::format("{}({}, {}, {})", spelling, needed, this->span.describe(), this->part().describe());
    }

    VIGIL_INLINE outcome on_start(state& s, const auto& cx) const {
        s.window.clear();
        s.count = static_cast<std::uint32_t>(needed);
        s.anchored = false;
        if constexpr (timetable<Span>) {
            return outcome::waiting();
        } else {
            timestamp deadline;
            const outcome armed = arm(deadline, this->span, cx);
            s.length = {deadline == never ? std::chrono::nanoseconds::max() : deadline - cx.now()};
            return armed;
        }
    }

    template <class Input, class Context>
    VIGIL_INLINE outcome on_input(state& s, const Input& input, const Context& cx) const {
        if constexpr (std::is_same_v<Input, event>) {
            if (!cx.part(*this).can_bind(this->part(), input)) return outcome::waiting();
            const std::optional<timestamp> lapses = lapse_of(s, cx);
            if (!lapses) return outcome::failure(cause::error);
            s.anchored = s.anchored || Context::opening;
            const std::uint32_t count = s.count;
            if (s.window.full()) s.window.make_room(cx.now(), count, cx.pool());
            if (!s.window.add(input, cx.now(), *lapses, count)) {
                return outcome::waiting().binding();
            }
            for (const event& counted : s.window.newest(count)) cx.bind(this->part(), counted);
            return outcome::completion().binding();
        } else {
            return s.anchored && has_come(s.window.first_deadline(), input, cx) ? outcome::abandonment()
                                                                                : outcome::waiting();
        }
    }

    VIGIL_INLINE void waits(const state& s, auto& agenda, const auto& cx) const {
        if (s.anchored) agenda.wake_at(s.window.first_deadline());
        agenda.listen(this->part(), cx.part(*this));
    }

private:
    // The end of a window that begins now.
    VIGIL_INLINE std::optional<timestamp> lapse_of([[maybe_unused]] const state& s, const auto& cx) const {
        if constexpr (timetable<Span>) {
            return this->span.deadline(cx);
        } else {
            return s.length.deadline(cx);
        }
    }
};

// When the count opens a rule, all the attempts of a key are one window: the attempt that began n events ago is
// the only one that an event can complete.
template <class Span, class Step>
class shared_count<count_pattern<Span, Step>> {
    using whole = count_pattern<Span, Step>;
    using event = typename whole::event;

public:
    using row = count_window<event>;
    using match_frame = lent_frame<typename whole::binds>;

    static constexpr bool always_usable = true;

    explicit shared_count(const whole& counted)
        : pattern_(counted), needed_(static_cast<std::uint32_t>(counted.needed)), span_(counted.span) {}

    VIGIL_INLINE bool screen(const auto& input, const auto& cx) const {
        return cx.part(pattern_).fits(pattern_.part(), input);
    }
    static bool could_open(const auto&, timestamp) { return true; }

    VIGIL_INLINE void make_room(row& window, const event&, timestamp now, block_pool& pool) const {
        window.make_room(now, needed_, pool);
    }

    // Returns whether the event opened an attempt.
    VIGIL_INLINE bool take(row& window, const event& input, const auto& cx, const auto& complete) const {
        const std::optional<timestamp> lapses = span_.deadline(cx);
        if (!lapses) return false;
        if (!window.add(input, cx.now(), *lapses, needed_)) return true;
        complete([&window, count = needed_](const auto& report) VIGIL_INLINED {
            match_frame bound;
            slot_of<typename Step::name>(bound) = {window.newest(count).data(), count};
            if (report(bound)) window.clear();
        });
        return true;
    }

    void for_each_pending(const row& window, timestamp now, const auto& visit) const {
        window.for_each_open(now, needed_, [&](std::size_t counted, timestamp due) {
            visit(Step::name::text.view(), counted, needed_, due);
        });
    }

    bool is_idle(const row& window, timestamp now) const { return !window.has_open_window(now, needed_); }

    void refuse_newest(row& window) const { window.close_newest(needed_); }

    void adapt(row& window, const shared_count& old) const { window.change_count(old.needed_, needed_); }
    void persist(row& window, auto& archive) const { window.persist(archive, needed_); }

private:
    const whole& pattern_;
    std::uint32_t needed_;
    Span span_;
};

}  // namespace detail

template <class Count, class Span, class Step>
[[nodiscard]] constexpr auto count_in_window(Count count, Span span, Step step) {
    static_assert(std::integral<Count>,
                  "count_in_window takes the count first: write count_in_window(10, 1s, cancel).");
    static_assert(detail::is_event_step<Step>, "count_in_window takes a lone event: use repeat for a larger pattern.");
    return detail::count_pattern<detail::span_for<Span>, Step>{detail::to_int64(detail::as_count(count)),
                                                               detail::as_span(std::move(span)), std::move(step)};
}

}  // namespace vigil
