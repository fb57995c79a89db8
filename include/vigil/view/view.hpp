// view(e): a window of events per key, read through aggregates.
#pragma once

#include <concepts>
#include <vigil/pattern/any_of.hpp>
#include <vigil/pattern/event.hpp>
#include <vigil/view/aggregates.hpp>
#include <vigil/view/distinct.hpp>
#include <vigil/view/quantile.hpp>
#include <vigil/view/tally.hpp>
#include <vigil/view/window.hpp>

namespace vigil {
namespace detail {

// The key of a view that has none of its own.
struct rule_key {};

template <class... Fields>
std::string describe_fields(types<Fields...>*) {
    return describe_each(tuple<Fields...>{Fields{}...});
}

template <class Aggregate>
std::string spelling_of() {
    if constexpr (requires { Aggregate::spelling; }) {
        return std::string{Aggregate::spelling};
    } else {
        return fmt::format("aggregate<{}>", type_name<Aggregate>());
    }
}

// The leaf that reads one aggregate of a view. A quantile has its fraction as an argument.
template <class View, class Column, class... Arguments>
struct view_read : leaf<view_read<View, Column, Arguments...>> {
    using view_type = View;
    using column_type = Column;

    // A table is looked up with the candidate's fields, or else with those of the latest bound event that has them.
    template <class Own>
    static constexpr inputs needs{.bound = !View::template found_by<Own>, .views = true};

    template <class Name, class Own>
    static constexpr bool recalls = needs<Own>.bound;

    View view;
    tuple<Arguments...> arguments;

    constexpr explicit view_read(View source, Arguments... given) : view(std::move(source)), arguments(given...) {}

    std::string describe() const {
        std::string inputs = describe_fields(static_cast<typename Column::fields*>(nullptr));
        hana::for_each(arguments, [&](double fraction) { inputs += fmt::format(", {}", fraction); });
        return fmt::format("{}.{}({})", view.describe(), spelling_of<typename Column::aggregate>(), inputs);
    }

    void validate(const validator& valid) const {
        view.window.validate(valid);
        hana::for_each(arguments, [&](double fraction) {
            valid.require(fraction >= 0 && fraction <= 1, "quantile", "needs a fraction from 0 to 1");
        });
    }

    VIGIL_INLINE auto eval(const auto& reading) const {
        constexpr bool has_views = requires { reading.host.views(); };
        static_assert(has_views,
                      "a copied match has no views: read the aggregate in the callback, and keep its value.");
        if constexpr (sizeof...(Arguments) == 0) {
            return reading.host.views().template read<Column>(view, reading);
        } else {
            return reading.host.views().template read<Column>(view, reading, hana::at_c<0>(arguments));
        }
    }
};

template <class T>
concept reads_view = requires { typename T::view_type; };

// Stands for an argument that was left out, so that it gets the sentence below.
struct no_field {};

template <class Field, class Events>
struct aggregated {
    static_assert(any_field<Field>,
                  "a view's aggregate takes a field alone: write recent.mean(price), with price a field<&T::member>.");
    using type = known_type<typename common_field<Field, Events>::type>;
};

template <class Window, class Key, bool Earlier, class... Steps>
struct basic_view {
    using window_type = Window;
    using key_fields = Key;
    using events = distinct<types<typename Steps::name::event...>>;

    static constexpr std::size_t step_count = sizeof...(Steps);
    static constexpr bool is_earlier = Earlier;
    static constexpr bool has_no_values =
        std::is_empty_v<Window> && (std::is_empty_v<decltype(Steps::condition)> && ...);

    // Whether the row can be found without looking at what is bound.
    template <class Own>
    static constexpr bool found_by = [] {
        if constexpr (std::is_same_v<Key, rule_key> || std::is_same_v<Key, types<>>) {
            return true;
        } else if constexpr (std::is_void_v<Own>) {
            return false;
        } else {
            return keying<Key, events>::template covers<typename Own::event>;
        }
    }();

    template <class Field>
    using value = typename aggregated<Field, events>::type;

    tuple<Steps...> steps;
    Window window;

    [[nodiscard]] constexpr auto last(clock_span auto length) const {
        return with(time_window<span_for<decltype(length)>>{as_span(std::move(length))});
    }
    [[nodiscard]] constexpr auto last(std::integral auto count) const { return with(length_window{to_int64(count)}); }
    [[nodiscard]] constexpr auto latest() const { return with(latest_window{}); }

    template <class Rep, class Period>
    [[nodiscard]] constexpr auto batch(std::chrono::duration<Rep, Period> length) const {
        return batch(multiples{to_nanoseconds(length)});
    }
    template <timetable Schedule>
    [[nodiscard]] constexpr auto batch(Schedule schedule) const {
        return with(batch_window<span_for<Schedule>>{as_span(std::move(schedule))});
    }

    template <any_field... Fields>
    [[nodiscard]] constexpr auto by(Fields...) const {
        return basic_view<Window, types<Fields...>, Earlier, Steps...>{steps, window};
    }

    // The view as it was before the event being tested came.
    [[nodiscard]] constexpr auto earlier() const { return basic_view<Window, Key, true, Steps...>{steps, window}; }

    constexpr auto count() const { return aggregate<counter>(); }
    template <class Field = no_field>
    constexpr auto sum(Field f = {}) const {
        return of<total>(f);
    }
    template <class Field = no_field>
    constexpr auto mean(Field f = {}) const {
        return of<average>(f);
    }
    template <class Field = no_field>
    constexpr auto min(Field f = {}) const {
        return of<minimum>(f);
    }
    template <class Field = no_field>
    constexpr auto max(Field f = {}) const {
        return of<maximum>(f);
    }
    constexpr auto first(auto f) const { return of<earliest>(f); }
    constexpr auto last(auto f) const { return of<newest>(f); }
    constexpr auto last(std::floating_point auto length) const {
        static_assert(for_type<decltype(length), false>,
                      "a window is a span or a whole number of events: write last(2500ms) or last(3).");
    }
    constexpr auto operator[](auto f) const { return of<newest>(f); }
    constexpr auto variance(auto f) const { return aggregate<spread<value<decltype(f)>>>(f); }
    constexpr auto stddev(auto f) const { return make_operation<square_root>(variance(f)); }
    constexpr auto distinct_count(auto f) const { return aggregate<distinct_counter<value<decltype(f)>>>(f); }

    template <class Field, class Weight>
    constexpr auto weighted_mean(Field f, Weight weight) const {
        return aggregate<weighted_average<value<Field>, value<Weight>>>(f, weight);
    }

    template <class Field>
    constexpr auto quantile(Field, double fraction) const {
        return read<column<ranking<value<Field>>, events, Field>>(fraction);
    }

    template <std::default_initializable Aggregate, any_field... Fields>
    constexpr auto aggregate(Fields...) const {
        return read<column<Aggregate, events, Fields...>>();
    }

    VIGIL_INLINE bool takes(const auto& event, timestamp now) const {
        return hana::unpack(
            steps, [&](const Steps&... each) VIGIL_INLINED { return (passes_screen(each, event, now) || ...); });
    }

    std::string describe() const {
        std::string text = fmt::format("view({})", describe_each(steps));
        if constexpr (!std::is_same_v<Key, rule_key>)
            text += fmt::format(".by({})", describe_fields(static_cast<Key*>(nullptr)));
        return fmt::format("{}.{}{}", text, window.describe(), Earlier ? ".earlier()" : "");
    }

    bool same_as(const basic_view& other) const {
        bool same = window == other.window;
        for_each_index<sizeof...(Steps)>([&]<std::size_t I> {
            same = same && hana::at_c<I>(steps).condition.same_as(hana::at_c<I>(other.steps).condition);
        });
        return same;
    }

private:
    template <class Chosen>
    constexpr auto with(Chosen chosen) const {
        static_assert(std::is_same_v<Window, no_window>, "a view has one window: keep one of last, latest and batch.");
        return basic_view<Chosen, Key, Earlier, Steps...>{steps, std::move(chosen)};
    }

    template <template <class> class Aggregate, class Field>
    constexpr auto of(Field f) const {
        return aggregate<Aggregate<value<Field>>>(f);
    }

    template <class Column, class... Arguments>
    constexpr auto read(Arguments... arguments) const {
        static_assert(!std::is_same_v<Window, no_window>,
                      "a view needs a window before it is read: add last(d), last(n), latest() or batch(d).");
        if constexpr (std::is_same_v<Window, no_window>) {
            return constant{0};
        } else {
            static_assert(
                for_type < typename Column::aggregate, !Window::slides || Column::can_slide >,
                "an aggregate in a sliding window must let values go: give it remove(value) or merge(later).");
            return view_read<basic_view, Column, Arguments...>{*this, arguments...};
        }
    }
};

template <class Step>
inline constexpr bool reads_own_event_only = false;
template <class Name, class Condition>
inline constexpr bool reads_own_event_only<event_step<Name, Condition>> = Condition::template needs<Name>.event_only();

}  // namespace detail

// Several steps make one view of all the events that fit any of them.
template <class... Steps>
[[nodiscard]] constexpr auto view(Steps... steps) {
    static_assert(
        sizeof...(Steps) > 0 && (detail::reads_own_event_only<Steps> && ...),
        "a view takes lone events whose conditions read only the event: move the rest to the rule's pattern.");
    return detail::basic_view<detail::no_window, detail::rule_key, false, Steps...>{detail::tuple<Steps...>{steps...},
                                                                                    {}};
}

template <class... Steps>
[[nodiscard]] constexpr auto view(const detail::any_of_pattern<Steps...>& choice) {
    return boost::hana::unpack(choice.parts, [](const Steps&... steps) { return view(steps...); });
}

// Whether a view holds anything; for a table, whether it has the row.
template <class Window, class Key, bool Earlier, class... Steps>
constexpr auto exists(const detail::basic_view<Window, Key, Earlier, Steps...>& source) {
    return source.count() > 0;
}

}  // namespace vigil
