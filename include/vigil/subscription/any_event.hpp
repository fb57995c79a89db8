// One event of several types, or none. It may be lent an event for the length of a callback; a copy always owns its
// own.
#pragma once

#include <cstddef>
#include <memory>
#include <type_traits>
#include <utility>
#include <variant>
#include <vigil/core/label.hpp>
#include <vigil/core/pool.hpp>
#include <vigil/core/types.hpp>

namespace vigil::detail::pubsub {

template <class... Events>
class any_event {
public:
    any_event() = default;
    template <class Event>
    VIGIL_INLINE any_event(std::in_place_t, Event&& event)
        : own_(std::in_place_type<std::remove_cvref_t<Event>>, std::forward<Event>(event)) {}

    any_event(const any_event& other) : own_(other.own_) {
        if (other.lent_ != nullptr) other.visit([&](const auto& event) { own(event); });
    }
    any_event(any_event&&) noexcept = default;

    // Asks no assignment of an event, which may have const members.
    any_event& operator=(any_event other) noexcept {
        remake(own_, std::move(other.own_));
        return *this;
    }

    template <class Event>
    Event& own(const Event& event) {
        return own_.template emplace<Event>(event);
    }

    // Null unless it owns an event of just this type.
    template <class Event>
    VIGIL_INLINE Event* owned() {
        return std::get_if<Event>(&own_);
    }

    template <class Event>
    void lend(const Event& event) {
        lent_ = &event;
        lent_type_ = index_in<types<Events...>, Event>;
    }

    bool has_value() const { return lent_ != nullptr || own_.index() != 0; }

    VIGIL_INLINE void visit(const auto& use) const {
        for_each_type<types<Events...>>([&]<class Event> {
            if (const Event* const event = exactly<Event>()) use(*event);
        });
    }

    // If it is a T, or of a type derived from T.
    template <class T>
    VIGIL_INLINE const T* get_if() const {
        static_assert(for_type<T, (std::is_base_of_v<T, Events> || ...)>,
                      "neither this type nor one derived from it is listed: add it to broker<...> or store<...>.");
        const T* found = nullptr;
        for_each_type<types<Events...>>([&]<class Event> {
            if constexpr (std::is_base_of_v<T, Event>) found = found != nullptr ? found : exactly<Event>();
        });
        return found;
    }

    // For one that owns an event. `listed` knows the types by name.
    void persist(auto& archive, const auto& listed) {
        const std::size_t type = listed.persist(archive, own_.index() - 1);
        archive.require(type < sizeof...(Events), "a notice of a type that the broker still lists");
        for_each_type<types<Events...>>([&]<class Event> {
            if (type != index_in<types<Events...>, Event>) return;
            archive.event(archive.restoring() ? own_.template emplace<Event>() : std::get<Event>(own_));
        });
    }

private:
    template <class Event>
    VIGIL_INLINE const Event* exactly() const {
        if (lent_ == nullptr) return std::get_if<Event>(&own_);
        return lent_type_ == index_in<types<Events...>, Event> ? static_cast<const Event*>(lent_) : nullptr;
    }

    const void* lent_ = nullptr;
    std::size_t lent_type_ = 0;
    std::variant<std::monostate, Events...> own_;
};

// An optional value that is kept elsewhere, so that what seldom has one stays small.
template <class T>
struct boxed : std::unique_ptr<T> {
    boxed() = default;
    explicit boxed(T value) : std::unique_ptr<T>(std::make_unique<T>(std::move(value))) {}
    boxed(const boxed& other) : std::unique_ptr<T>(other ? std::make_unique<T>(*other) : nullptr) {}
    boxed(boxed&&) noexcept = default;
    boxed& operator=(boxed other) noexcept {
        this->swap(other);
        return *this;
    }
};

}  // namespace vigil::detail::pubsub
