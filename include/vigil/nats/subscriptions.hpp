// Lets a broker run in a cluster: a subscription_command subscribes, and the notices go to a stream as JSON.
#pragma once

#include <boost/describe.hpp>
#include <chrono>
#include <cstdint>
#include <map>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>
#include <vigil/nats/parts.hpp>
#include <vigil/subscriptions.hpp>

namespace vigil::nats {

enum class subscription_action : std::uint8_t { subscribe, unsubscribe };
BOOST_DESCRIBE_ENUM(subscription_action, subscribe, unsubscribe)

// The field is compared with whichever of the three values is given.
struct field_test {
    std::string field;
    std::string is = "==";
    std::optional<std::string> text{};
    std::optional<std::int64_t> integer{};
    std::optional<double> number{};

    BOOST_DESCRIBE_CLASS(field_test, (), (field, is, text, integer, number), (), ())
};

// To subscribe under a name that is in use replaces that subscription, which is how a lease is renewed.
struct subscription_command {
    timestamp time{};
    subscription_action action = subscription_action::subscribe;
    std::string name{};
    std::string events{};   // the name of a type, or
    std::string matches{};  // that of a rule; with neither, everything
    std::string topic{};
    std::vector<field_test> where{};
    std::optional<std::chrono::nanoseconds> lease{};  // for ever if none
    std::string broker{};                             // empty for every broker

    BOOST_DESCRIBE_CLASS(subscription_command, (), (time, action, name, events, matches, topic, where, lease, broker),
                         (), ())
};

namespace detail {

template <>
inline constexpr bool has_defaults<subscription_command> = true;

// Throws `error` if the command cannot be right.
interest<> interest_in(const subscription_command& command);

std::string_view spelling_of(notice_kind kind);

// The subscribers are all callbacks of one kind, so the commands that made them are all that there is to save.
template <class... Events>
struct commanded_broker {
    broker<Events...> hub;
    transcript* output;

    class runner : public core::runner_base {
    public:
        using events = core::types<Events..., subscription_command>;

        runner(commanded_broker given, const core::lodging& home)
            : hub_(std::move(given.hub), home), output_(given.output) {}

        void on_join(core::engine_core& running) { hub_.on_join(running); }
        void on_instant(core::engine_core& running) { hub_.on_instant(running); }
        timestamp next_due() const { return hub_.next_due(); }
        void tidy(timestamp now) { hub_.tidy(now); }
        void on_event(const auto& event, core::engine_core& running) { hub_.on_event(event, running); }

        void on_event(const subscription_command& command, core::engine_core& running) {
            if (!command.broker.empty() && command.broker != hub_.name()) return;
            try {
                obey(command, running);
            } catch (const error& refused) {
                running.fail(error_kind::refused, hub_.name(),
                             fmt::format("the subscription \"{}\" is refused: {}", command.name, refused.what()));
            }
        }

        void persist(durable::detail::archive& archive, core::engine_core& running) {
            const broker_handle<Events...> clients{hub_, running};
            std::vector<standing> saved;
            saved.reserve(commands_.size());
            for (const auto& [id, command] : commands_) saved.push_back({command, clients.status(id).until});
            archive.part(hub_.name(), "a broker that takes commands", [&] { archive.common(saved); });
            if (!archive.restoring()) return;
            while (!ids_.empty()) drop(std::string{ids_.begin()->first}, running);
            for (const auto& [command, until] : saved)
                open(command, until ? lease{*until} : lease_of(command), running);
        }

    private:
        struct standing {
            subscription_command command;
            std::optional<timestamp> until;
        };

        static lease lease_of(const subscription_command& command) {
            return command.lease ? lease{*command.lease} : lease::forever();
        }

        void obey(const subscription_command& command, core::engine_core& running) {
            if (command.action == subscription_action::unsubscribe) {
                if (!drop(command.name, running)) core::pubsub::refuse("there is none of that name");
                return;
            }
            interest_in(command).wanted.template check<core::pubsub::published_facts>(hub_.sources());
            drop(command.name, running);
            open(command, lease_of(command), running);
        }

        void open(const subscription_command& command, const lease& given, core::engine_core& running) {
            auto& added = hub_.open(interest_in(command).wanted, given, running);
            added.callback = [this](const void* told, core::engine_core&) {
                tell(*static_cast<const notice<Events...>*>(told));
            };
            ids_[command.name] = added.id;
            commands_[added.id] = command;
        }

        bool drop(const std::string& name, core::engine_core& running) {
            const auto found = ids_.extract(name);
            if (!found) return false;
            commands_.erase(found.mapped());
            return broker_handle<Events...>{hub_, running}.unsubscribe(found.mapped());
        }

        void tell(const notice<Events...>& told) {
            using record::detail::write_member;
            const std::string& name = commands_.at(told.subscription()).name;
            record::detail::json_text out;
            out.open('{');
            write_member(out, "subscription", name);
            write_member(out, "kind", spelling_of(told.kind()));
            write_member(out, "time", told.time());
            if (told.is_match()) write_member(out, "rule", told.rule_name());
            if (!told.instance().empty()) write_member(out, "instance", told.instance());
            if (!told.key().empty()) write_member(out, "key", told.key());
            out.key("steps");
            out.open('[');
            told.for_each_event([&]<class Event>(std::string_view step, const Event& event) {
                out.open('{');
                if (!step.empty()) write_member(out, "step", step);
                write_member(out, record::detail::name_of<Event>(), event);
                out.close('}');
            });
            out.close(']');
            out.close('}');
            output_->notices.push_back(out.json());
            if (!told.is_last()) return;
            ids_.erase(name);
            commands_.erase(told.subscription());
        }

        core::pubsub::broker_runner<Events...> hub_;
        transcript* output_;
        std::map<subscription_id, subscription_command> commands_;
        std::map<std::string, subscription_id> ids_;
    };
};

template <class... Events>
struct adapter<broker<Events...>> {
    struct traits : core::shard_traits<void> {
        static constexpr bool may_emit_anything = false;
    };
    static constexpr bool gives_notices = true;

    static auto adapt(const broker<Events...>& hub, transcript& output, bool /*is_published*/) {
        if (!hub.starters.empty())
            throw std::invalid_argument{"a broker in a cluster cannot have on_start: send a subscription_command"};
        return commanded_broker<Events...>{hub, &output};
    }
};

}  // namespace detail
}  // namespace vigil::nats
