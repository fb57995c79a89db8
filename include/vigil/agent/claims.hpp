// How many kinds of agent in an engine are started or continued by each of these types of event.
#pragma once

#include <array>
#include <cstddef>
#include <utility>
#include <vigil/core/engine_core.hpp>

namespace vigil::detail::agents {

template <class Event>
struct claimants {
    std::size_t count = 0;
};

template <class Events>
class claims {
public:
    claims() = default;
    claims(const claims&) = delete;
    claims& operator=(const claims&) = delete;
    ~claims() { give_up(); }

    void stake(engine_core& core) {
        give_up();
        for_each_type<Events>([&]<class Event> {
            ++*(counts_[index_in<Events, Event>] = &core.listed.shared<claimants<Event>>({}).count);
        });
    }

    void give_up() {
        for (std::size_t*& count : counts_) {
            if (count != nullptr) --*std::exchange(count, nullptr);
        }
    }

    template <class Event>
    bool is_alone_in() const {
        const std::size_t* const count = counts_[index_in<Events, Event>];
        return count == nullptr || *count == 1;
    }

private:
    std::array<std::size_t*, size_of<Events>> counts_{};
};

}  // namespace vigil::detail::agents
