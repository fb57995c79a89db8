// What starts and ends a rule's instance for a key, and what on_end is told of it.
#pragma once

#include <cstdint>
#include <string_view>
#include <vigil/rule/actions.hpp>
#include <vigil/view/view.hpp>

namespace vigil {

enum class end_cause : std::uint8_t { enough_matches, view_emptied, time_up, end_event, period_over, host };

constexpr std::string_view to_string(end_cause why) {
    constexpr std::array<std::string_view, 6> names{"enough matches", "view emptied", "time up",
                                                    "end event",      "period over",  "host"};
    return names[static_cast<std::size_t>(why)];
}

namespace detail {

// One that `Enrols` needs a record of each instance from its start. Without any, an idle key still holds no memory.
template <bool Enrols>
struct lifecycle_action : action_base {
    static constexpr bool shapes_lifecycle = true;
    static constexpr bool enrols = Enrols;
};

template <class Step>
struct start_on_action : lifecycle_action<true> {
    using starters = types<Step>;
    Step step;

    std::string describe() const { return fmt::format(".start_on({})", step.describe()); }
};

template <class Step>
struct end_on_action : lifecycle_action<false> {
    using enders = types<Step>;
    Step step;

    std::string describe() const { return fmt::format(".end_on({})", step.describe()); }
};

struct match_quota : lifecycle_action<false> {
    std::uint64_t matches;

    std::string describe() const { return fmt::format(".end_after({})", matches); }
};

struct instance_quota : lifecycle_action<true> {
    std::size_t instances;

    std::string describe() const { return fmt::format(".max_instances({})", instances); }
};

template <class Span>
struct lifespan_action : lifecycle_action<true> {
    Span lifespan;

    std::string describe() const { return fmt::format(".end_after({})", lifespan.describe()); }
};

template <class View>
struct emptied_action : lifecycle_action<false> {
    static constexpr bool watches_views = true;

    View view;

    constexpr auto expressions() const { return hana::make_basic_tuple(view.count()); }  // so that the rule keeps it
    std::string describe() const { return fmt::format(".end_when_empty({})", view.describe()); }
};

template <class Span>
struct cut_action : lifecycle_action<false> {
    Span cuts;

    std::string describe() const { return fmt::format(".end_at({})", cuts.describe()); }
};

template <periodic Period>
struct period_action : lifecycle_action<false> {
    Period period;
    end_cause when_over;

    std::string describe() const { return fmt::format(".during({})", period.describe()); }
};

// All time up to a moment.
struct time_before {
    timestamp end;

    stretch stretch_at(timestamp now) const {
        return now < end ? stretch{true, dawn, end} : stretch{false, end, never};
    }
    std::string describe() const { return "before " + iso_time(end); }
    bool operator==(const time_before&) const = default;
};

struct instance_facts {
    timestamp started;
    std::uint64_t matches;
    std::uint64_t unreported;
    end_cause why;
};

// It binds no event, but has a match's time() and key(), and reads the views before they are freed.
template <class Host>
class instance_end : public bare_match<Host> {
public:
    instance_end(const Host& host, instance_facts facts) : bare_match<Host>({}, host), facts_(facts) {}

    end_cause cause() const { return facts_.why; }
    timestamp started() const { return facts_.started; }
    std::uint64_t matches() const { return facts_.matches; }

    // The matches that report_at_most kept out of every report.
    std::uint64_t unreported() const { return facts_.unreported; }

private:
    instance_facts facts_;
};

template <class Function>
struct on_end_action : lifecycle_action<true> {
    callback<Function> function;

    template <class End>
    void on_end(const End& ended, engine_core& core) {
        static_assert(takes<Function, End>,
                      "on_end needs a callable that takes the ending: write [](const auto& end) { ... }.");
        function.call(core, ended);
    }
};

}  // namespace detail
}  // namespace vigil
