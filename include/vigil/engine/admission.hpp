// Which times an engine accepts, and what becomes of an event with another.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <string>
#include <vigil/core/archive.hpp>
#include <vigil/core/engine_core.hpp>
#include <vigil/engine/late_event.hpp>

namespace vigil::detail {

struct admission {
    std::chrono::nanoseconds most_ahead = std::chrono::days{366};
    std::function<void(const late_event&)> late_handler;
    bool takes_late_as_now = false;
    std::uint64_t late_count = 0;

    // The first time that is too far ahead of `now`.
    timestamp horizon(timestamp now) const { return later_by(later_by(now, most_ahead), std::chrono::nanoseconds{1}); }

    bool accepts(timestamp time, timestamp now) const {
        return time >= now && time != never && time != dawn && (now == dawn || time < horizon(now));
    }

    // For a time that is not accepted. Returns whether the event is taken all the same, as of now.
    [[gnu::cold, gnu::noinline]] bool excuses(const late_event& event, engine_core& core) {
        if (event.time() >= core.now) {
            core.fail(error_kind::far_ahead, {}, describe_far_ahead(event));
            return false;
        }
        ++late_count;
        if (takes_late_as_now) return true;
        if (late_handler) {
            attempt_to([&] { late_handler(event); }, [&] { core.note_exception(error_kind::callback_threw, {}); });
        } else {
            core.fail(
                error_kind::late_event, {},
                fmt::format("a late {} was not taken: it is stamped {}, and the engine's time is {}; put the events "
                            "in order, or choose on_late or take_late_as_now",
                            event.type_name(), iso_time(event.time()), iso_time(core.now)));
        }
        return false;
    }

    void persist(auto& archive, engine_core& core) {
        archive.part(std::string{clock_part}, "clock", [&] { archive.common(core.now, late_count); });
    }

private:
    static std::string describe_far_ahead(const late_event& event) {
        if (event.time() == never || event.time() == dawn) {
            return fmt::format("a {} was not taken: its time lies outside the years 1678 to 2261; check its unit",
                               event.type_name());
        }
        return fmt::format(
            "a {} was not taken: it is stamped {}, too far ahead of the engine's time, {}; check its unit, "
            "or raise max_time_ahead",
            event.type_name(), iso_time(event.time()), iso_time(event.engine_time()));
    }
};

}  // namespace vigil::detail
