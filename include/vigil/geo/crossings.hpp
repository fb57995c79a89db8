// crossings(name, fix, where, zones): the part that turns positions into `entered` and `left` events.
#pragma once

#include <chrono>
#include <cmath>
#include <string>
#include <utility>
#include <vigil/geo/crossing_runner.hpp>

namespace vigil::detail {

template <class Step, class Where, class Fields = key_not_chosen>
struct [[nodiscard]] crossings_part {
    using runner = crossing_runner<Step, Where, Fields>;

    std::string name;
    Step step;
    crossing_settings settings;

    // What tells one object from another.
    template <class... Keys>
    auto per(Keys...) const {
        static_assert(sizeof...(Keys) > 0 && (any_field<Keys> && ...),
                      "per needs fields: declare one as field<&T::member, ...>, or use global().");
        return crossings_part<Step, Where, types<Keys...>>{name, step, settings};
    }

    // For the positions of a single object.
    auto global() const { return crossings_part<Step, Where, types<>>{name, step, settings}; }

    // An object leaves a zone only once it is more than this many metres outside.
    crossings_part margin(double metres) const {
        validator{name}.require(metres >= 0 && std::isfinite(metres), "margin", "needs zero or more metres");
        crossings_part changed = *this;
        changed.settings.margin = metres;
        return changed;
    }

    // An object that sends no position for this long leaves its zones.
    template <class Rep, class Period>
    crossings_part leave_after(std::chrono::duration<Rep, Period> silence) const {
        crossings_part changed = *this;
        changed.settings.silence = fixed_span{to_nanoseconds(silence)};
        changed.settings.silence->validate(validator{name}, "leave_after");
        return changed;
    }

    // In a stack, the crossings are seen outside as well as by the level above.
    crossings_part exposed() const {
        crossings_part changed = *this;
        changed.settings.exposed = true;
        return changed;
    }
};

}  // namespace vigil::detail

namespace vigil::geo {

// Emits entered<Fix> and left<Fix> for each object and zone. `fix` is a step, and `where` the field of its position.
template <class Step, class Where>
auto crossings(std::string name, Step fix, Where, zone_map zones) {
    static_assert(vigil::detail::is_event_step<Step> && vigil::detail::any_field<Where>,
                  "crossings needs a step and the field of its position: write crossings(name, fix, where, zones).");
    return vigil::detail::crossings_part<Step, Where>{std::move(name), std::move(fix), {std::move(zones)}};
}

}  // namespace vigil::geo
