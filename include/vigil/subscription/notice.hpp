// What a subscriber is told: an event, a match, that notices were lost, or that the subscription is over.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vigil/subscription/occurrence.hpp>

namespace vigil {

// A broker counts from 1 and never uses a number twice, nor does one that takes its place in the engine.
enum class subscription_id : std::uint64_t {};

enum class notice_kind : std::uint8_t {
    event,
    match,
    lost,     // its mailbox was full
    expired,  // this and the next are a subscription's last notice
    ended,
};

namespace detail::pubsub {

template <class... Events>
class broker_runner;

struct addressee {
    subscription_id id{};
    bool in_match = false;
};

// The part of a notice that has no event types in it.
struct envelope {
    subscription_id to{};
    notice_kind kind = notice_kind::event;
    bool in_match = false;
    std::uint64_t lost = 0;
    boxed<std::string> reason{};
};

}  // namespace detail::pubsub

template <class... Events>
class notice : public occurrence<Events...> {
public:
    notice() {}  // NOLINT(*-equals-default): defaulted, it would zero the room of an event

    // For the broker.
    template <class Event>
    VIGIL_INLINE notice(detail::pubsub::addressee to, timestamp time, Event&& event)
        : occurrence<Events...>(time, std::forward<Event>(event)), envelope_{.to = to.id, .in_match = to.in_match} {}

    notice_kind kind() const { return envelope_.kind; }
    subscription_id subscription() const { return envelope_.to; }
    bool is_last() const { return kind() >= notice_kind::expired; }

    // Whether the event had become part of a published match by the time that it was pushed or pulled.
    bool in_match() const { return envelope_.in_match; }

    // How many notices were lost since the last notice of that kind.
    std::uint64_t lost() const { return envelope_.lost; }

    // Why the subscription was ended.
    std::string_view reason() const { return envelope_.reason ? *envelope_.reason : std::string_view{}; }

    std::string describe() const {
        if (kind() == notice_kind::lost) return fmt::format("{} lost to a full mailbox", lost());
        if (!is_last()) return occurrence<Events...>::describe();
        return fmt::format("{} at {}{}{}", kind() == notice_kind::expired ? "expired" : "ended",
                           detail::iso_time(this->time()), reason().empty() ? "" : ": ", reason());
    }

private:
    friend class detail::pubsub::broker_runner<Events...>;

    detail::pubsub::envelope envelope_;
};

}  // namespace vigil

template <class... Events>
struct fmt::formatter<vigil::notice<Events...>> : vigil::detail::pubsub::describing_formatter {};

template <>
struct fmt::formatter<vigil::subscription_id> : fmt::formatter<std::uint64_t> {
    auto format(vigil::subscription_id id, fmt::format_context& context) const {
        return fmt::formatter<std::uint64_t>::format(static_cast<std::uint64_t>(id), context);
    }
};
