// How a snapshot knows a kind's states: by name, and by what each waits for. One that no agent is in may change freely.
#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>
#include <vigil/agent/next.hpp>
#include <vigil/core/label.hpp>

namespace vigil::detail::agents {

// As much of a type's name as compilers agree on.
template <class T>
std::string_view stable_name() {
    return std::is_class_v<T> || std::is_enum_v<T> ? plain_name_of<T>() : "number";
}

template <class Wait>
std::string shape_of_wait(std::type_identity<Wait>) {
    return "nothing";
}

template <class Event>
std::string shape_of_wait(std::type_identity<at_waypoint<Event>>) {
    return fmt::format("wait_at({})", stable_name<Event>());
}

template <class... Requests>
std::string shape_of_wait(std::type_identity<calling<Requests...>>) {
    std::string names;
    (((names += names.empty() ? "" : ", ") += stable_name<Requests>()), ...);
    return fmt::format("call({})", names);
}

class saved_states {
public:
    // States of one name, as those of a template are, are told apart by their order.
    void add(std::string_view name, std::string wait) {
        const auto namesakes = std::ranges::count(plain_names_, name);
        plain_names_.push_back(name);
        now_.emplace_back(namesakes == 0 ? std::string{name} : fmt::format("{}#{}", name, namesakes + 1),
                          std::move(wait));
    }

    void persist(auto& archive) {
        saved_ = now_;
        archive.common(saved_);
        for (const state& each : saved_)
            places_.push_back(static_cast<std::size_t>(std::ranges::find(now_, each) - now_.begin()));
    }

    // Takes the state's place in the machine, and returns it. If it has none now, `misfit` is told why.
    std::size_t persist_one(auto& archive, std::size_t place, const auto& misfit) const {
        archive(place);
        archive.require(place < saved_.size(), "a state that the kind listed");
        if (places_[place] == now_.size()) misfit(change_of(saved_[place]));
        return places_[place];
    }

private:
    using state = std::pair<std::string, std::string>;

    std::string change_of(const state& saved) const {
        const auto found = std::ranges::find(now_, saved.first, &state::first);
        if (found == now_.end()) return fmt::format("the state {}, which is no longer there", saved.first);
        return fmt::format("the state {}, which waited for {}, and now waits for {}", saved.first, saved.second,
                           found->second);
    }

    std::vector<std::string_view> plain_names_;
    std::vector<state> now_;
    std::vector<state> saved_;
    std::vector<std::size_t> places_;  // of the saved states, among those that there are now
};

}  // namespace vigil::detail::agents
