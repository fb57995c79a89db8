// sharded_engine{options, parts...}: an engine whose keys and instances are spread over threads. Link vigil::live.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <ranges>
#include <tuple>
#include <utility>
#include <variant>
#include <vector>
#include <vigil/live/shards/seating.hpp>

namespace vigil::live {

// It has the methods of `engine`, and like one it belongs to one thread at a time. Callbacks run on any of its threads,
// one at a time, and only during a call to it.
template <class... Parts>
class sharded_engine {
    using events = detail::core::distinct<
        detail::core::joined<typename detail::core::runner_of<detail::prepared_part<Parts>>::events...>>;
    using loadable_events =
        detail::core::joined<typename detail::core::runner_of<detail::prepared_part<Parts>>::loadable_events...>;

    template <class Event>
    static constexpr bool hears = detail::core::has<events, Event>;

public:
    // Throws a std::invalid_argument that names a setting that cannot be right.
    explicit sharded_engine(const shard_options& options, detail::hinted<Parts>... parts)
        : state_(new state{options, {detail::profile_of<events>(parts)...}}) {
        std::size_t number = 0;
        (detail::seat<events>(std::move(parts), number++, team()), ...);
    }

    // A range is run before this returns. A single event waits for a full batch, or for any other method.
    template <class Input>
    void push(Input&& input) {
        take(input, [](const auto& event) { return detail::core::time_of(event); });
    }

    template <class Input, class Duration>
    void push(const Input& input, std::chrono::sys_time<Duration> time) {
        take(input, [&](const auto&) { return detail::core::to_timestamp(time); });
    }

    template <class Input>
    void load(Input&& input) {
        team().refuse_in_callback("load");
        detail::core::for_each_event_in<events>(
            input,
            [&]<class Event>(const Event& event) {
                static_assert(detail::core::for_type<Event, detail::core::has<loadable_events, Event>>,
                              "no latest() or last(n) view takes this event type, so loading it would do nothing: push "
                              "it instead.");
                gather(event, team().desk.now, detail::input_kind::load, false);
            },
            [] {});
        flush();
    }

    // Runs the events that have been gathered.
    void flush() { team().flush(); }

    template <class Duration>
    void advance_to(std::chrono::sys_time<Duration> time) {
        team().advance_to(detail::core::to_timestamp(time));
    }

    void end_instances() { team().end_instances(); }

    std::optional<timestamp> now() const {
        return detail::core::if_started((team().is_engaged() ? team().core_of_callback() : team().desk).now);
    }

    // These run what has been gathered too, but leave an error that no handler takes for the next method above.
    std::optional<timestamp> next_deadline() const { return team().next_deadline(); }
    std::size_t pending_attempts() const { return team().pending_attempts(); }
    std::size_t live_keys() const { return team().live_keys(); }
    std::vector<rule_statistics> statistics() const { return team().statistics(); }
    std::vector<pending_attempt> progress() const { return team().progress(); }

    // One for each part, in order.
    const std::vector<placement>& placements() const { return team().placements(); }

    template <class Part>
    auto operator[](const Part& part) {
        static_assert((std::is_same_v<Part, Parts> || ...),
                      "this engine was not given this part: index it with the very value that it was made from.");
        constexpr bool fits[] = {std::is_same_v<Part, Parts>...};
        std::size_t number = 0;
        while (number < sizeof...(Parts) && !(fits[number] && placements()[number].part == part.name)) ++number;
        detail::core::validator{part.name}.require(number < sizeof...(Parts), "this engine",
                                                   "runs nothing of that name and type");
        if constexpr (detail::spread_by_instance<Part>) {
            return detail::spread_handle<Part>{team(), number};
        } else {
            return detail::whole_handle<Part>{team(), number};
        }
    }

    std::uint64_t late_events() const { return team().door.late_count; }

    // Each shard makes this much room.
    void reserve(std::size_t attempts, std::size_t keys) {
        team().survey("reserve", [&](std::size_t, const auto& seat) { seat.runner.reserve(attempts, keys); });
    }

    void on_error(std::function<void(const error&)> handler) { team().desk.faults.set_handler(std::move(handler)); }
    void on_late(std::function<void(const late_event&)> handler) {
        team().door.late_handler = std::move(handler);
        team().door.takes_late_as_now = false;
    }
    void take_late_as_now() { team().door.takes_late_as_now = true; }

    template <class Rep, class Period>
    void max_time_ahead(std::chrono::duration<Rep, Period> span) {
        detail::core::validator{}.require(span > span.zero(), "max_time_ahead", "needs a positive duration");
        team().door.most_ahead = detail::core::to_nanoseconds(span);
        team().desk.quiet_until = detail::core::dawn;
    }

    void max_chain_depth(std::size_t depth) {
        team().survey("max_chain_depth", [&](std::size_t, const auto& seat) { seat.core.depth_limit = depth; });
    }

    // For durable::save and restore. Once the gathered events have run, it needs no other thread.
    void persist(auto& archive) {
        team().settle("save or restore");
        team().door.persist(archive, team().desk);
        if (archive.restoring()) team().set_clocks();
        std::size_t number = 0;
        (detail::persist_shares<Parts>(archive, number++, team()), ...);
        if (archive.restoring()) team().discard_faults();
    }

private:
    friend struct vigil::detail::engine_access;

    template <class... Events>
    using vectors = std::tuple<std::vector<Events>...>;

    struct state {
        state(const shard_options& options, const std::vector<detail::part_profile>& parts)
            : team(options, parts, detail::catalogue_of<events>(),
                   [this] { std::apply([](auto&... each) { (each.clear(), ...); }, copies); }) {
            std::apply([&](auto&... each) { (each.reserve(options.batch), ...); }, copies);
        }

        detail::core::applied<events, vectors> copies;  // they never grow, so inputs may point into them
        detail::crew team;
    };

    detail::crew& team() const { return state_->team; }

    // The shards read the events of an array where they lie, so those must be run even if a later one throws.
    template <class Input>
    void take(Input& input, const auto& time_of) {
        constexpr bool is_range = detail::core::range_of_events<Input, events>;
        const auto for_each = [&](const auto& visit) { detail::core::for_each_event_in<events>(input, visit, [] {}); };
        if (team().is_engaged()) [[unlikely]] {
            return for_each([&]<class Event>([[maybe_unused]] const Event& event) {
                if constexpr (hears<Event>) team().core_of_callback().post(event);
            });
        }
        try {
            for_each([&](const auto& event) { admit(event, time_of(event), lies_in(input, event)); });
        } catch (...) {
            team().run();
            throw;
        }
        if (is_range || team().desk.unfinished) flush();
    }

    // Whether the event is inside the range itself, and not a temporary that an iterator made.
    template <class Input>
    static bool lies_in([[maybe_unused]] Input& input, [[maybe_unused]] const auto& event) {
        if constexpr (detail::core::range_of_events<Input, events> && std::ranges::contiguous_range<Input> &&
                      std::ranges::sized_range<Input>) {
            const auto* const first = std::ranges::data(input);
            const std::less<const void*> before;
            return !before(&event, first) && before(&event, first + std::ranges::size(input));
        } else {
            return false;
        }
    }

    VIGIL_INLINE void admit(const auto& event, timestamp time, bool stays) {
        detail::core::engine_core& desk = team().desk;
        if (time < desk.now || time >= desk.quiet_until) [[unlikely]] {
            if (!team().door.accepts(time, desk.now)) return take_anyway(event, time);
            desk.quiet_until = team().door.horizon(time);
        }
        gather(event, desk.now = time, detail::input_kind::event, stays);
    }

    // What came before is run first, so that errors and handlers keep their order.
    [[gnu::noinline]] void take_anyway(const auto& event, timestamp time) {
        detail::core::engine_core& desk = team().desk;
        if (!team().door.takes_late_as_now || time >= desk.now) team().run();
        if (team().door.excuses({event, time, desk.now}, desk))
            gather(event, desk.now, detail::input_kind::event, false);
    }

    template <class Event>
    VIGIL_INLINE void gather(const Event& event, timestamp time, detail::input_kind kind, bool stays) {
        const Event* kept = &event;
        if constexpr (hears<Event>) {
            if (!stays) kept = &std::get<std::vector<Event>>(state_->copies).emplace_back(event);
        }
        team().gather(time, {kept, detail::core::index_in<events, Event>}, kind);
        if (team().is_full()) [[unlikely]]
            team().run();
    }

    std::unique_ptr<state> state_;
};

template <class... Given>
sharded_engine(const shard_options&, Given...) -> sharded_engine<detail::unhinted<Given>...>;

}  // namespace vigil::live
