// Events that a sequencer cannot place, and how the host hears of them.
#pragma once

#include <vigil/engine/late_event.hpp>
#include <vigil/live/error_sink.hpp>

#include <functional>
#include <string_view>

namespace vigil::live {

// A view that lives for the call.
class stray_event : public late_event {
public:
    stray_event(const late_event& event, std::string_view source) : late_event(event), source_(source) {}

    [[nodiscard]] std::string_view source() const { return source_; }

private:
    std::string_view source_;
};

namespace detail {

// Without its handler, a stray is an error.
struct stray_handlers {
    std::function<void(const stray_event&)> late;
    std::function<void(const stray_event&)> wild;

    void report_late(const stray_event& event, error_sink& errors) const;
    void report_wild(const stray_event& event, error_sink& errors) const;
};

}  // namespace detail
}  // namespace vigil::live
