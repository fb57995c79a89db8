// repeat(p) runs p round after round, and completes at its minimum. maybe(p) is from no rounds to one.
// Before another step of a sequence it lingers, and completes again with each further round.
#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <vigil/pattern/states.hpp>
#include <vigil/pattern/survey.hpp>

namespace vigil {
namespace detail {

struct round_limits {
    static constexpr std::int64_t unlimited = std::numeric_limits<std::int64_t>::max();

    std::int64_t least = 1;
    std::int64_t most = unlimited;

    // With no maximum, rounds past the minimum are all alike, and attempts that differ only there compare equal.
    constexpr std::int64_t one_more(std::int64_t rounds) const {
        return most == unlimited && rounds >= least && rounds > 0 ? rounds : rounds + 1;
    }

    bool operator==(const round_limits&) const = default;
};

// Which counts were written, since some places need a minimum and allow no maximum.
enum class counted : std::uint8_t { no, at_least, at_most, exactly, maybe };

inline std::string describe_rounds(const std::string& round, counted counts, round_limits rounds) {
    if (counts == counted::maybe) return fmt::format("maybe({})", round);
    if (rounds.least == rounds.most) return fmt::format("repeat({}).times({})", round, rounds.least);
    return fmt::format("repeat({}){}{}", round, rounds.least != 1 ? fmt::format(".at_least({})", rounds.least) : "",
                       rounds.most != round_limits::unlimited ? fmt::format(".at_most({})", rounds.most) : "");
}

template <class Place, counted Counts, label Step>
using misuses_of_rounds =
    joined<types_if<Counts == counted::maybe && Place::is(role::may_open), misuse::opens_with_maybe<Step>>,
           types_if<!Place::is(role::followed) && Counts != counted::at_least && Counts != counted::exactly,
                    misuse::repetition_not_followed<Step>>>;

template <class Place>
void validate_rounds(const round_limits& rounds, const validator& valid) {
    const bool may_be_empty = Place::is(role::followed) && !Place::is(role::may_open);
    valid.require(rounds.least >= 0 && rounds.most > 0, "repeat", "needs a positive count");
    valid.require(rounds.least > 0 || may_be_empty, "at_least(0)",
                  "needs a step before it and a step directly after it");
    valid.require(rounds.most >= rounds.least, "repeat", "has a maximum below its minimum");
}

template <pattern Round, counted Counts>
struct repeat_pattern : pattern_base<repeat_pattern<Round, Counts>, Round> {
    static constexpr bool once = Counts == counted::maybe;
    static constexpr bool lingers = true;
    static constexpr bool overlaps = true;
    static constexpr std::string_view spelling = once ? "maybe" : "repeat";

    using binds = std::conditional_t<once, as_optional<typename Round::binds>, as_many<typename Round::binds>>;
    using binds_early = std::conditional_t<once, types<>, binds>;
    using binds_on_opening = binds_early;

    template <class Place, std::size_t>
    using place_of =
        typename Place::template seeing<binds_early>::in_new_frame::template part<role::in_round, role::only_opens>;

    struct state {
        enclosed_part<Round> round;
        std::int64_t done = 0;

        bool operator==(const state&) const = default;
    };

    round_limits rounds;

    constexpr repeat_pattern(Round round, round_limits given)
        : pattern_base<repeat_pattern, Round>(std::move(round)), rounds(given) {}

    bool can_resume(const repeat_pattern& old) const { return rounds == old.rounds; }

    [[nodiscard]] constexpr auto at_least(auto count) const
        requires(!once)
    {
        constexpr counted now =
            Counts == counted::no || Counts == counted::at_least ? counted::at_least : counted::at_most;
        return repeat_pattern<Round, now>{this->part(), {to_int64(as_count(count)), rounds.most}};
    }

    [[nodiscard]] constexpr auto at_most(auto count) const
        requires(!once)
    {
        return repeat_pattern<Round, counted::at_most>{this->part(), {rounds.least, to_int64(as_count(count))}};
    }

    [[nodiscard]] constexpr auto times(auto count) const
        requires(!once)
    {
        const std::int64_t exact = to_int64(as_count(count));
        return repeat_pattern<Round, counted::exactly>{this->part(), {exact, exact}};
    }

    template <class Place>
    using misuses = misuses_of_rounds<Place, Counts, label_of<Round>>;

    template <class Place>
    void validate(const validator& valid) const {
        validate_rounds<Place>(rounds, valid);
    }

    bool wants_more(const state& s) const { return s.done < rounds.most; }

    std::string describe() const { return describe_rounds(this->part().describe(), Counts, rounds); }

    VIGIL_INLINE outcome on_start(state& s, const auto& cx) const {
        s.done = 0;
        return start_round(s, cx);
    }

    VIGIL_INLINE outcome on_input(state& s, const auto& input, const auto& cx) const {
        const outcome heard = this->part().on_input(s.round.state, input, cx.part(*this, s.round.bound));
        if (!heard.completed()) return heard;
        if constexpr (!once)
            cx.template expect<binds>(static_cast<std::size_t>(std::max<std::int64_t>(rounds.least, 1)));
        cx.commit(this->part(), s.round.bound, input);
        s.done = rounds.one_more(s.done);
        return start_round(s, cx.later()).binding(heard.bound());
    }

    VIGIL_INLINE void waits(const state& s, auto& agenda, const auto& cx) const {
        this->part().waits(s.round.state, agenda, cx.part(*this, s.round.bound));
    }

private:
    template <class Context>
    VIGIL_INLINE outcome start_round(state& s, const Context& cx) const {
        const bool enough = s.done >= rounds.least;
        if (enough && !(Context::place::is(role::followed) && wants_more(s))) return outcome::completion();
        s.round.bound.clear();
        const outcome started = this->part().on_start(s.round.state, cx.part(*this, s.round.bound));
        if (!enough) return started;
        if (started.failed()) s.done = rounds.most;
        return outcome::completion();
    }
};

}  // namespace detail

template <class Round>
[[nodiscard]] constexpr auto repeat(Round round) {
    detail::require_patterns<Round>();
    return detail::repeat_pattern<Round, detail::counted::no>{std::move(round), {}};
}

constexpr auto repeat(const detail::pattern auto&, std::integral auto count) { detail::refuse_count(count); }

template <class Round>
[[nodiscard]] constexpr auto maybe(Round round) {
    detail::require_patterns<Round>();
    return detail::repeat_pattern<Round, detail::counted::maybe>{std::move(round), {.least = 0, .most = 1}};
}

}  // namespace vigil
