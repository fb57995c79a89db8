#include <vigil/nats/subscriptions.hpp>

#include <array>

namespace vigil::nats::detail {

interest<> interest_in(const subscription_command& command) {
    using core::pubsub::refuse;
    if (command.name.empty()) refuse("it needs a name");
    if (!command.events.empty() && !command.matches.empty()) refuse("it names both events and matches");
    if (command.lease && command.lease->count() <= 0) refuse("a lease needs a positive duration");
    filter content;
    for (const field_test& test : command.where) {
        if (int{test.text.has_value()} + int{test.integer.has_value()} + int{test.number.has_value()} != 1)
            refuse(fmt::format("the test of {} needs one of text, integer and number", test.field));
        content &= where(test.field, test.is,
                         test.text      ? filter_value{*test.text}
                         : test.integer ? filter_value{*test.integer}
                                        : filter_value{*test.number});
    }
    const interest<> wanted = (!command.events.empty()    ? events_of(command.events)
                               : !command.matches.empty() ? matches_of(command.matches)
                                                          : everything())
                                  .where(std::move(content));
    return command.topic.empty() ? wanted : wanted.on_topic(command.topic);
}

std::string_view spelling_of(notice_kind kind) {
    constexpr std::array<std::string_view, 5> spellings{"event", "match", "lost", "expired", "ended"};
    return spellings.at(static_cast<std::size_t>(kind));
}

}  // namespace vigil::nats::detail
