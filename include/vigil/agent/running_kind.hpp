// A kind of agent at work, apart from its agents: the way out to the user's code, and the errors that come back.
#pragma once

#include <fmt/format.h>

#include <boost/crc.hpp>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vigil/agent/ending.hpp>
#include <vigil/agent/kind.hpp>

namespace vigil::detail::agents {

template <class Kind>
struct running_kind;

template <class Data, class Machine, class... Options>
struct running_kind<kind<Data, Machine, Options...>> {
    using id = typename kind_plan<Data, Machine, Options...>::id;

    workspace space;  // first, because everything else draws on its pool
    Machine machine;
    tuple<Options...> options;
    kind_limits limits;
    std::uint32_t checksum = checksum_of(space.name);
    witnesses<Options...> traces{options};
    bool silenced = false;  // it was removed from inside a callback

    running_kind(kind<Data, Machine, Options...> given, const lodging& home)
        : space(std::move(given.name), home),
          machine(std::move(given.machine)),
          options(std::move(given.options)),
          limits(given.limits) {}

    // Returns whether the code ran to its end. What it throws becomes an error that names the culprit and the agent.
    bool run(const char* culprit, const id& agent, engine_core& core, const auto& code) {
        if (silenced) [[unlikely]]
            return false;
        const acting_scope scope{core, space.name};
        bool ran = true;
        attempt_to(code, [&] {
            note_exception(culprit, agent, core);
            ran = false;
        });
        return ran;
    }

    template <milestone What>
    VIGIL_INLINE void tell(const id& agent, engine_core& core, const auto& describe) {
        traces.tell([&] { return news<id, What>{agent, std::string{describe()}}; }, core);
    }

    template <class Ending>
    void report_end(const Ending& end, engine_core& core) {
        tell<milestone::ended>(end.key(), core, [&] { return describe_match(end); });
        for_each_option<action_base>(options, [&](auto& action) {
            run("a callback", end.key(), core, [&] {
                if constexpr (requires { end.cause(); }) {
                    action.on_failure(end, core);
                } else {
                    action.on_match(end, core);
                }
            });
        });
    }

    // `what` names the event's type, or that of a reply's value.
    template <class Event>
    [[gnu::noinline]] void report_stray(const Event& event, std::string_view what, const id& agent, stray why,
                                        engine_core& core) {
        if constexpr (has_option<stray_tag, tuple<Options...>>) {
            for_each_option<stray_tag>(options, [&](auto& handler) {
                static_assert(for_type<Event, takes<decltype(handler.function.get()), Event, stray>>,
                              "on_stray needs a callable that takes any reply or waypoint event: write [](const auto& "
                              "event, stray why) { ... }.");
                run("on_stray", agent, core, [&] { handler.function.call(core, event, why); });
            });
        } else {
            report(
                error_kind::unexpected, agent, core,
                fmt::format("{}, so a {} was not taken; choose on_stray if that is to be expected",
                            why == stray::no_agent ? "has ended or was never started" : "is not waiting for it", what));
        }
    }

    [[gnu::cold, gnu::noinline]] void report(error_kind why, const id& agent, engine_core& core,
                                             std::string_view problem) const {
        if (!silenced) core.fail(why, space.name, fmt::format("agent {} {}", printed(agent), problem));
    }

private:
    static std::uint32_t checksum_of(std::string_view name) {
        boost::crc_32_type sum;
        sum.process_bytes(name.data(), name.size());
        return sum.checksum();
    }

    [[gnu::cold, gnu::noinline]] void note_exception(const char* culprit, const id& agent, engine_core& core) const {
        core.unfinished = true;
        core.faults.add(error_kind::callback_threw, space.name,
                        fmt::format("{} of agent {} threw: {}", culprit, printed(agent), current_exception_text()),
                        std::current_exception());
    }
};

}  // namespace vigil::detail::agents
