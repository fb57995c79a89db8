// An event or a match, as a query finds it.
#pragma once

#include <concepts>
#include <cstdint>
#include <string>
#include <utility>
#include <vigil/history/restore.hpp>
#include <vigil/subscription/occurrence.hpp>

namespace vigil::history {

template <class... Events>
class entry : public occurrence<Events...> {
    using data = typename occurrence<Events...>::data;

public:
    explicit entry(detail::found_entry& found) : number_(found.number), name_(found.facts.rule) {
        data& made = this->contents();
        made.time = found.time;
        if (found.is_match) made.match = detail::pubsub::boxed{typename data::match_body{std::move(found.facts)}};
        for (detail::found_event& each : found.events) {
            if (!found.is_match) {
                made.event = restored(each);
                continue;
            }
            auto& steps = made.match->steps;
            if (steps.empty() || steps.back() != each.step) steps.push_back(std::move(each.step));
            made.match->events.push_back({steps.size() - 1, restored(each)});
        }
    }

    // Entries are numbered in the order in which they were kept.
    std::int64_t number() const { return number_; }

    // Of its type or its rule. An event of a type that the store does not list has this and its time, and no more.
    const std::string& name() const { return name_; }

    std::string describe() const {
        const std::string rest = occurrence<Events...>::describe();
        return this->is_event() || this->is_match() ? rest : name_ + rest;
    }

private:
    static typename data::any_event restored(const detail::found_event& found) {
        static_assert((vigil::detail::for_type<Events, std::default_initializable<Events>> && ...),
                      "a query makes an event and then fills it in: give this type a default constructor.");
        typename data::any_event event;
        const detail::found_field* next = found.fields.data();
        std::size_t type = 0;
        ((type++ == found.type && detail::restore(event.own(Events{}), next)), ...);
        return event;
    }

    std::int64_t number_;
    std::string name_;
};

}  // namespace vigil::history

template <class... Events>
struct fmt::formatter<vigil::history::entry<Events...>> : vigil::detail::pubsub::describing_formatter {};
