// All that is said of a kind of agent besides its machine is a tuple of options, each found by the tag that it has.
#pragma once

#include <functional>
#include <vigil/core/timetable.hpp>
#include <vigil/rule/actions.hpp>

namespace vigil::detail::agents {

template <class Tag, class Options>
inline constexpr std::size_t position_of = 0;
template <class Tag, class... Options>
inline constexpr std::size_t position_of<Tag, tuple<Options...>> =
    index_in<types<std::bool_constant<std::is_base_of_v<Tag, Options>>...>, std::true_type>;

template <class Tag, class Options>
inline constexpr bool has_option = false;
template <class Tag, class... Options>
inline constexpr bool has_option<Tag, tuple<Options...>> = (std::is_base_of_v<Tag, Options> || ...);

template <class Tag, class... Options>
auto& option(tuple<Options...>& options) {
    return hana::at_c<position_of<Tag, tuple<Options...>>>(options);
}

template <class Tag, class Options>
using option_type = std::remove_reference_t<decltype(option<Tag>(std::declval<Options&>()))>;

template <class Tag, class... Options>
void for_each_option(tuple<Options...>& options, const auto& visit) {
    hana::for_each(options, [&]<class Option>(Option& each) {
        if constexpr (std::is_base_of_v<Tag, Option>) visit(each);
    });
}

struct id_tag {};
template <class Field>
struct id_option : id_tag {
    using field_type = Field;
};

template <class... Events>
struct broadcast_option {};

template <class Option>
struct broadcast_by {
    using type = types<>;
};
template <class... Events>
struct broadcast_by<broadcast_option<Events...>> {
    using type = types<Events...>;
};

struct deadline_tag {};
template <class When>
struct deadline_option : deadline_tag {
    When when;

    timestamp due(const auto& data, timestamp now) const { return resolve(when, data, now); }

private:
    template <class T, class Data>
    static timestamp resolve(const T& given, [[maybe_unused]] const Data& data, [[maybe_unused]] timestamp now) {
        if constexpr (is_duration<T>) {
            return later_by(now, to_nanoseconds(given));
        } else if constexpr (is_system_time<T>) {
            return to_timestamp(given);
        } else if constexpr (timetable<T>) {
            return given.next_after(now);
        } else {
            static_assert(for_type<T, std::is_invocable_v<const T&, const Data&>>,
                          "deadline needs a duration, a time, a schedule, or a function of the agent's data that "
                          "returns one.");
            return resolve(std::invoke(given, data), data, now);
        }
    }
};

struct stray_tag {};
template <class Function>
struct stray_option : stray_tag {
    callback<Function> function;
};

}  // namespace vigil::detail::agents
