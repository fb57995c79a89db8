// Recognises an event by its id, for as long as that is among the latest.
#pragma once

#include <vigil/core/ring.hpp>
#include <vigil/live/event_keys.hpp>

#include <cstddef>

namespace vigil::live::detail {

template <class Fields, class... Events>
class id_filter {
public:
    explicit id_filter(std::size_t remembered) : remembered_(remembered) {}

    bool is_copy(const payload<Events...>& event) {
        bool seen = false;
        ids_.find_or_insert(event, [&](auto found, bool is_new) {
            seen = !is_new;
            if (seen) return;
            if (oldest_first_.size() == remembered_) {
                oldest_first_.front().erase();
                oldest_first_.pop();
            }
            oldest_first_.push(pool_, found);
        });
        return seen;
    }

private:
    using keys = event_keys<vigil::detail::nothing<>, Fields, Events...>;

    std::size_t remembered_;
    keys ids_;
    vigil::detail::block_pool pool_;
    vigil::detail::ring<typename keys::entry> oldest_first_;
};

}  // namespace vigil::live::detail
