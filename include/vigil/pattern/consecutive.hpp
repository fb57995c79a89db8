// consecutive(s, t, ...) is a regular expression over a key's adjacent events of its steps' types.
#pragma once

#include <algorithm>
#include <array>
#include <boost/hana/flatten.hpp>
#include <stdexcept>
#include <vigil/pattern/any_of.hpp>
#include <vigil/pattern/repeat.hpp>
#include <vigil/pattern/sequence.hpp>
#include <vigil/pattern/shared_run.hpp>

namespace vigil {
namespace detail {

// A step of a run is a choice of events, and how often it is made.
template <class Step>
struct run_step {
    static constexpr bool valid = false;
};

struct single_run_step {
    static constexpr bool valid = true;
    static constexpr counted counts = counted::exactly;
    static constexpr round_limits rounds(const auto&) { return {.least = 1, .most = 1}; }
};

template <class Name, class Condition>
struct run_step<event_step<Name, Condition>> : single_run_step {
    using choices = types<event_step<Name, Condition>>;
    static constexpr auto events(const auto& step) { return hana::make_basic_tuple(step); }
};

template <class... Events>
    requires(is_event_step<Events> && ...)
struct run_step<any_of_pattern<Events...>> : single_run_step {
    using choices = types<Events...>;
    static constexpr auto events(const auto& step) { return step.parts; }
};

template <class Round, counted Counts>
    requires(run_step<Round>::valid && !Round::lingers)
struct run_step<repeat_pattern<Round, Counts>> : run_step<Round> {
    static constexpr counted counts = Counts;
    static constexpr round_limits rounds(const auto& step) { return step.rounds; }
    static constexpr auto events(const auto& step) { return run_step<Round>::events(step.part()); }
};

template <class Choices, class... Steps>
struct consecutive_pattern;

// Its parts are the events of all its steps, from left to right.
template <class... Choices, class... Steps>
struct consecutive_pattern<types<Choices...>, Steps...>
    : pattern_base<consecutive_pattern<types<Choices...>, Steps...>, Choices...> {
    static constexpr std::size_t step_count = sizeof...(Steps);
    static constexpr std::size_t choice_count = sizeof...(Choices);
    static_assert(choice_count <= 64, "consecutive takes at most 64 events: use repeat for those that are alike.");

    static constexpr std::array<std::size_t, step_count> choices_in{size_of<typename run_step<Steps>::choices>...};
    static constexpr auto step_of = [] {
        std::array<std::size_t, choice_count> steps{};
        auto next = steps.begin();
        for (std::size_t step = 0; step < step_count; ++step) next = std::fill_n(next, choices_in[step], step);
        return steps;
    }();

    template <std::size_t C>
    using choice = nth<C, Choices...>;

    static constexpr std::array<std::string_view, step_count> names{label_of<Steps>.view()...};

    using events = distinct<types<typename Choices::name::event...>>;
    using binds = joined<typename Steps::binds...>;
    using binds_early = types<>;

    template <class Place>
    using overhears = events;

    template <class Place, std::size_t Step>
    using place_of_step = typename Place::in_new_frame::template seeing<
        joined<binds_of_first<Step, Steps...>, typename nth<Step, Steps...>::binds_early>>::
        template part<role::overheard | (Step + 1 < step_count ? role::followed : 0),
                      (Step > 0 ? role::opening : role::only_opens)>;

    template <class Place, std::size_t Choice>
    using place_of = place_of_step<Place, step_of[Choice]>;

private:
    template <class Name, class Choice>
    static constexpr bool recalled_by = []<class... Leaves>(types<Leaves...>*) {
        return (Leaves::template recalls<Name, typename Choice::name> || ...);
    }(static_cast<leaves_of_node<Choice>*>(nullptr));

    template <class Name>
    static constexpr bool recalled = (recalled_by<Name, Choices> || ...);

    // With one type, `previous` is the adjacent event. With several, it depends on where the reading began.
    static constexpr bool start_matters = size_of<events> > 1 && (node_remembers<Choices> || ...);

public:
    using shared = std::conditional_t<!start_matters && !(recalled<typename Choices::name> || ...),
                                      shared_run<consecutive_pattern>, void>;

    static constexpr bool overlaps = true;
    static constexpr bool searches = true;
    static constexpr std::string_view spelling = "consecutive";
    static constexpr std::uint32_t most_readings = 100'000;

    // One way to give the latest events to the steps.
    struct path {
        frame<binds> bound;
        arrival_number start = 0;
        std::size_t step = 0;
        std::int64_t done = 0;

        void persist(auto& archive) {
            archive(bound, start, step, done);
            archive.require(step < step_count, "a step of the run");
        }
    };

    struct state {
        buffer<path> paths;  // the one that would win a tie comes first
        bool anchored = false;
    };

    std::array<round_limits, step_count> rounds;

    constexpr consecutive_pattern(std::array<round_limits, step_count> given, Choices... choices)
        : pattern_base<consecutive_pattern, Choices...>(std::move(choices)...), rounds(given) {}

    template <class Place, std::size_t... Is>
    static joined<misuses_of_rounds<place_of_step<Place, Is>, run_step<Steps>::counts, label_of<Steps>>...> check_steps(
        std::index_sequence<Is...>);

    template <class Place>
    using misuses = decltype(check_steps<Place>(std::index_sequence_for<Steps...>{}));

    template <class Place>
    void validate(const validator& valid) const {
        for_each_index<step_count>([&]<std::size_t I> { validate_rounds<place_of_step<Place, I>>(rounds[I], valid); });
    }

    std::string describe() const {
        std::array<std::string, step_count> steps;
        for_each_index<choice_count>([&]<std::size_t C> {
            steps[step_of[C]] += (steps[step_of[C]].empty() ? "" : ", ") + this->template part<C>().describe();
        });
        for_each_index<step_count>([&]<std::size_t I> {
            using step = nth<I, Steps...>;
            if (choices_in[I] > 1) steps[I] = fmt::format("any_of({})", steps[I]);
            if (step::lingers) steps[I] = describe_rounds(steps[I], run_step<step>::counts, rounds[I]);
        });
        return fmt::format("consecutive({})", fmt::join(steps, ", "));
    }

    static outcome on_start(state& s, const auto&) {
        s.paths.clear();
        s.anchored = false;
        return outcome::waiting();
    }

    template <class Input, class Context>
    outcome on_input(state& s, const Input& input, const Context& cx) const {
        if constexpr (has<events, Input>) {
            if (!s.anchored) s.paths.append(cx.pool()).start = cx.host.arrival();
            buffer<path> extended;
            for (path& each : s.paths) {
                if (extend(each, input, extended, cx)) return outcome::completion().binding();
            }
            s.paths = std::move(extended);
            if (s.paths.empty()) return s.anchored ? outcome::abandonment() : outcome::waiting();
            if (s.paths.size() > most_readings) {
                cx.host.fail(error_kind::attempt_limit,
                             "a consecutive has more than 100,000 readings of one run, so "
                             "its attempt was ended; make its steps exclude each other");
                return outcome::failure(cause::error);
            }
            s.anchored = s.anchored || Context::opening;
            return outcome::waiting().binding();
        } else {
            return outcome::waiting();
        }
    }

    bool can_resume(const consecutive_pattern& old) const { return rounds == old.rounds; }

    // What a reading has reached means nothing under other counts, so they are part of the shape.
    std::string fixed_values() const {
        std::string text;
        for (std::size_t step = 0; step < step_count; ++step) {
            const auto [least, most] = rounds[step];
            text += fmt::format("[{} x {}..{}]", choices_in[step], least,
                                most == round_limits::unlimited ? "" : std::to_string(most));
        }
        return text;
    }

    template <class Agenda>
    void waits([[maybe_unused]] const state& s, Agenda& agenda, const auto& cx) const {
        overhear<events>(agenda, cx);
        if constexpr (requires { Agenda::wants_every_step; }) {
            const path unstarted;
            const std::span<const path> readings = s.paths.empty() ? std::span{&unstarted, 1} : s.paths.view();
            for_each_index<choice_count>([&]<std::size_t C> {
                const auto found =
                    std::ranges::find_if(readings, [&](const path& each) { return can_reach(each, step_of[C]); });
                if (found != readings.end())
                    agenda.listen(this->template part<C>(), cx.template part<C>(*this, found->bound));
            });
        }
    }

private:
    bool can_reach(const path& from, std::size_t step) const {
        if (step <= from.step) return step == from.step && from.done < rounds[step].most;
        for (std::size_t skipped = from.step + 1; skipped < step; ++skipped) {
            if (rounds[skipped].least > 0) return false;
        }
        return from.done >= rounds[from.step].least;
    }

    // Adds each way in which the path can take the event. Returns true, having committed it, if one ends the run.
    bool extend(path& from, const auto& input, buffer<path>& extended, const auto& cx) const {
        std::uint64_t fitting = 0;
        for_each_index<choice_count>([&]<std::size_t C> {
            if (can_reach(from, step_of[C]) &&
                cx.template part<C>(*this, from.bound).fits(this->template part<C>(), input)) {
                fitting |= std::uint64_t{1} << C;
            }
        });
        bool ended = false;
        for_each_index<choice_count>([&]<std::size_t C> {
            if (ended || (fitting >> C & 1U) == 0) return;
            constexpr std::size_t step = step_of[C];
            path next = fitting >> C == 1 ? std::move(from) : from;
            next.done = rounds[step].one_more(next.step == step ? next.done : 0);
            next.step = step;
            cx.template part<C>(*this, next.bound).bind(this->template part<C>(), input);
            ended = step + 1 == step_count && next.done >= rounds[step].least;
            if (ended) {
                cx.commit(next.bound);
            } else if (!is_outranked(next, extended)) {
                extended.append(cx.pool(), std::move(next));
            }
        });
        return ended;
    }

    // A path with the same future as an earlier one can never win.
    static bool is_outranked(const path& next, const buffer<path>& earlier) {
        if constexpr ((recalled<typename Choices::name> && ...)) return false;
        return std::ranges::any_of(earlier, [&](const path& rival) {
            return rival.step == next.step && rival.done == next.done &&
                   (!start_matters || rival.start == next.start) && (reads_alike<Choices>(rival, next) && ...);
        });
    }

    template <class Choice>
    static bool reads_alike(const path& a, const path& b) {
        const auto& ours = slot_of<typename Choice::name>(a.bound);
        const auto& theirs = slot_of<typename Choice::name>(b.bound);
        // The events of a step with one choice are adjacent, so the last and their number tell them all.
        const bool adjacent =
            choices_in[step_of[index_in<types<Choices...>, Choice>]] == 1 || ours.events().size() <= 1;
        return !recalled<typename Choice::name> ||
               (adjacent && ours.arrival() == theirs.arrival() && ours.events().size() == theirs.events().size());
    }
};

}  // namespace detail

template <class... Steps>
[[nodiscard]] constexpr auto consecutive(Steps... steps) {
    constexpr bool valid = sizeof...(Steps) > 0 && (detail::run_step<Steps>::valid && ...);
    static_assert(valid,
                  "the steps of consecutive are events, repeat or maybe of them, and any_of events: put within and "
                  "unless on the whole.");
    if constexpr (valid) {
        using run = detail::consecutive_pattern<detail::joined<typename detail::run_step<Steps>::choices...>, Steps...>;
        const auto events =
            boost::hana::flatten(boost::hana::make_basic_tuple(detail::run_step<Steps>::events(steps)...));
        return boost::hana::unpack(events, [&](const auto&... choices) {
            return run{{detail::run_step<Steps>::rounds(steps)...}, choices...};
        });
    } else {
        return sequence(steps...);
    }
}

}  // namespace vigil
