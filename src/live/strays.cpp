#include <vigil/live/strays.hpp>

#include <vigil/core/error.hpp>

#include <fmt/format.h>

namespace vigil::live::detail {

using vigil::detail::iso_time;

void stray_handlers::report_late(const stray_event& event, error_sink& errors) const {
    if (late) return static_cast<void>(errors.guard([&] { late(event); }));
    const std::string problem = fmt::format(
        "a late {} from source \"{}\" was not taken: it is stamped {}, and the engine's time is {}; raise the source's "
        "disorder, or hold or grace, or choose on_late or take_late_as_now",
        event.type_name(), event.source(), iso_time(event.time()), iso_time(event.engine_time()));
    errors.add(std::make_exception_ptr(error{error_kind::late_event, {}, problem}));
}

void stray_handlers::report_wild(const stray_event& event, error_sink& errors) const {
    if (wild) return static_cast<void>(errors.guard([&] { wild(event); }));
    const std::string problem = fmt::format(
        "a {} from source \"{}\" was not taken: it is stamped {}, far from the rest of the feed; check that source's "
        "clock and unit, or raise max_leap, or choose on_wild",
        event.type_name(), event.source(), iso_time(event.time()));
    errors.add(std::make_exception_ptr(error{error_kind::far_ahead, {}, problem}));
}

}  // namespace vigil::live::detail
