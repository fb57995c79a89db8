// One engine type for all the tests of subscriptions, and notices as short words.
#pragma once

#include <string>
#include <utility>
#include <vigil/subscriptions.hpp>

#include "events.hpp"

namespace shop {

using Hub = broker<Order, Iceberg, Ack>;
using Notice = Hub::notice;

inline const Hub hub{"hub"};
inline const lease forever = lease::forever();

inline auto published(publishing options = {}) { return acked().with_action(publish_to(hub, std::move(options))); }

// O7 is order 7, and O7* one that was part of a match.
inline std::string word_for(const Notice& n) {
    if (n.is_match()) return fmt::format("{}:{}", n.rule_name(), n.key());
    if (n.kind() == notice_kind::lost) return fmt::format("lost{}", n.lost());
    if (n.is_last())
        return fmt::format("{}@{}", n.kind() == notice_kind::expired ? "expired" : "ended", (n.time() - at(0)) / 1s);
    const char letter = n.get_if<Iceberg>() != nullptr ? 'I' : (n.get_if<Order>() != nullptr ? 'O' : 'A');
    return fmt::format("{}{}{}", letter, n.get<Message>().id, n.in_match() ? "*" : "");
}

using Callback = std::function<void(const Notice&)>;

struct Watch {
    double above = 0;
};

struct Desk {
    any_engine<Order, Iceberg, Ack, instance_command<Watch>> detector{hub};
    Hub::handle desk = detector[hub];
    std::string heard;

    Callback noting(const std::string& who = "") {
        return [this, who](const Notice& n) { heard += (heard.empty() ? "" : " ") + who + word_for(n); };
    }

    std::string take() { return std::exchange(heard, {}); }

    std::string drain(subscription_id id) {
        while (const auto n = desk.pull(id)) noting()(*n);
        return take();
    }

    void acknowledge(int id, int second = 0) { detector.push(std::vector<Ack>(2, Ack{{at(second), id}})); }
};

}  // namespace shop
