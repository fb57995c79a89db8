// Events that rules emit or callbacks push, waiting for the current event to finish.
#pragma once

#include <cstddef>
#include <memory>
#include <type_traits>
#include <utility>
#include <vigil/core/pool.hpp>
#include <vigil/core/ring.hpp>
#include <vigil/core/types.hpp>

namespace vigil::detail {

// An event of any type, so that a rule need not know the engine that it runs in.
class parcel {
public:
    template <class Event>
    parcel(block_pool& pool, Event&& event, std::size_t depth, const void* origin)
        : room_(pool.slab_for(sizeof(event))),
          type_(&type_token<std::remove_cvref_t<Event>>),
          depth_(depth),
          origin_(origin) {
        using stored = std::remove_cvref_t<Event>;
        ::new (static_cast<void*>(room_.data())) stored(std::forward<Event>(event));
        if constexpr (!std::is_trivially_destructible_v<stored>)
            destroy_ = [](void* held) { std::destroy_at(static_cast<stored*>(held)); };
    }
    parcel(parcel&&) noexcept = default;
    ~parcel() {
        if (destroy_ != nullptr && room_.data() != nullptr) destroy_(room_.data());
    }

    // How many emitted events led to this one, itself included.
    std::size_t depth() const { return depth_; }

    // The stack that let it out, if one did.
    const void* origin() const { return origin_; }

    // Calls `visitor` with the event, if its type is one of these.
    template <class Events>
    VIGIL_INLINE void visit([[maybe_unused]] const auto& visitor) const {
        for_each_type<Events>([&]<class Event>() VIGIL_INLINED {
            if (type_ == &type_token<Event>) visitor(*std::launder(reinterpret_cast<const Event*>(room_.data())));
        });
    }

private:
    block<std::byte> room_;
    const char* type_;
    void (*destroy_)(void*) = nullptr;
    std::size_t depth_;
    const void* origin_;
};

class backlog {
public:
    bool empty() const { return parcels_.empty(); }

    template <class Event>
    void add(Event&& event, std::size_t depth, const void* origin) {
        parcels_.push(pool_, pool_, std::forward<Event>(event), depth, origin);
    }

    // For a queue of someone else's, which must not outlive this one.
    template <class Event>
    void add_to(ring<parcel>& queue, Event&& event) {
        queue.push(pool_, pool_, std::forward<Event>(event), std::size_t{0}, nullptr);
    }

    parcel take() {
        parcel oldest = std::move(parcels_.front());
        parcels_.pop();
        return oldest;
    }

private:
    block_pool pool_;
    ring<parcel> parcels_;
};

}  // namespace vigil::detail
