// A broker at work: it turns the events that it hears, and the matches that rules publish, into notices.
#pragma once

#include <array>
#include <chrono>
#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>
#include <vigil/subscription/post_office.hpp>
#include <vigil/subscription/topic.hpp>

namespace vigil {

template <class... Events>
struct broker;
template <class... Events>
class broker_handle;

namespace detail::pubsub {

template <class... Events>
struct publish_action;

struct published_facts : match_facts {
    int priority = 0;
};
BOOST_DESCRIBE_STRUCT(published_facts, (match_facts), (priority))

// How one rule publishes.
struct publication {
    std::string topic;
    int priority = 0;
    std::size_t number = 0;                          // of its source
    std::shared_ptr<const subscription_id> owner{};  // of its instance
};

// Where a broker and the rules that publish to it meet. A rule stays on it after it is removed.
template <class... Events>
struct noticeboard {
    struct numbered {
        std::size_t number = 0;
    };

    broker_runner<Events...>* runner = nullptr;
    std::vector<source> rules;
    key_table<std::tuple<std::string, const void*>, numbered> numbers;

    // The instances of a scenario have many rules of one name and shape, and these are one source.
    std::size_t number_of(const std::string& rule, const std::vector<step_info>& steps) {
        auto& found = numbers.find_or_insert({{rule, &steps}});
        if (numbers.size() > rules.size()) {
            found.number = sizeof...(Events) + rules.size();
            rules.emplace_back(rule, schema_of<published_facts>(), steps);
            if (runner != nullptr) runner->add_source(rules.back());
        }
        return found.number;
    }
};

template <class... Events>
class broker_runner final : public post_office {
    using told = notice<Events...>;
    using match_body = typename told::data::match_body;

    struct held : held_notice {
        held() {}  // NOLINT(*-equals-default): defaulted, it would zero the whole notice first
        told contents;
    };

public:
    using events = types<Events...>;

    broker_runner(broker<Events...> given, const lodging& home)
        : post_office(std::move(given.name), given.memory, home), starters_(std::move(given.starters)) {
        (add_source(source{schema_of<Events>(), topical<Events>}), ...);
    }
    ~broker_runner() {
        if (board_ != nullptr && board_->runner == this) board_->runner = nullptr;
    }

    void add_source(source added) { register_.add_source(std::move(added)); }

    void on_join(engine_core& core) {
        board_ = &core.listed.shared<noticeboard<Events...>>(name());
        board_->runner = this;
        for (const source& rule : board_->rules) add_source(rule);
        if (core.now != dawn) start(core);
    }

    void on_instant(engine_core& core) {
        if (!started_) [[unlikely]]
            start(core);
        check_instances(core);
        expire_leases(core);
    }

    template <class Event>
    void on_event(const Event& event, engine_core& core) {
        const channel& own = register_.channel_at(index_in<events, Event>);
        if (!own.index.empty()) offer(event, own, core);
        marks_.expect_none();
        check_instances(core);
    }

    void publish(const auto& match, const publication& how, engine_core& core) {
        mark_events_of(match, core.now);
        const channel& own = register_.channel_at(how.number);
        if (own.index.empty() && !how.owner) return;

        facts_.take_from(match);
        facts_.priority = how.priority;
        std::array<const void*, 1 + size_of<typename std::remove_cvref_t<decltype(match)>::bindings>> parts{&facts_};
        std::size_t part = 0;
        match.for_each_step(
            [&](auto, const auto& bound, bool) { parts[++part] = bound.empty() ? nullptr : &bound.back(); });
        const subject tested{parts.data(), how.topic.empty() ? match.rule_name() : how.topic};
        const std::size_t first = list_recipients(own, tested);
        if (subscription* const owner = how.owner ? register_.find_any(*how.owner) : nullptr)
            recipients_.push_back({owner->id, owner});
        send(first, own, tested, core, [&](held& made) { copy_match(match, made.contents); });
    }

    // What was lost comes first, and the end comes last.
    std::optional<told> pull(subscription& from, timestamp now) {
        std::optional<told> next;
        if (from.box->untold_loss() != 0) [[unlikely]] {
            next.emplace().envelope_ = {.to = from.id, .kind = notice_kind::lost, .lost = from.box->tell_loss()};
            next->contents().time = now;
        } else if (from.box->size() != 0) {
            auto& taken = static_cast<held&>(from.box->take());
            address(taken, from.id);
            taken.holders == 1 && !taken.contents.is_match() ? next.emplace(std::move(taken.contents))
                                                             : next.emplace(taken.contents);
            release(taken);
        } else if (std::exchange(from.owes_last_notice, false)) {
            next.emplace(last_notice(from));
        }
        return next;
    }

    void list_statistics(timestamp now, std::vector<rule_statistics>& list) const {
        list.push_back({name(), 0, keys(now),
                        sizeof(*this) + space_.bytes() + register_.bytes() + marks_.bytes() + shelf_.bytes()});
    }

private:
    void start(engine_core& core) {
        started_ = true;
        register_.start_leases(core);
        for (const auto& starter : std::exchange(starters_, {})) call(core, [&] { starter({*this, core}); });
        settle(core);
    }

    template <class Event>
    void offer(const Event& event, const channel& own, engine_core& core) {
        const void* const whole = &event;
        with_topic(event, core, name(), [&](std::string_view topic) {
            const subject tested{&whole, topic};
            send(list_recipients(own, tested), own, tested, core, [&](held& made) {
                made.contents.contents().event.template emplace<Event>(event);
                if (board_->rules.empty()) return;
                const std::uint64_t code = fingerprint(schema_of<Event>(), &event);
                made.in_match = marks_.expects_any(core.now) && marks_.expects(code);
                if (!made.in_match) marks_.watch(made, code);
            });
        });
    }

    VIGIL_INLINE void send(std::size_t first, const channel& own, const subject& tested, engine_core& core,
                           const auto& fill) {
        if (recipients_.size() == first) return;
        held& made = shelf_.create();
        made.contents.contents().time = core.now;
        core.guard(name(), [&] {
            fill(made);
            deliver(first, {made, tested, own.from}, core, [&](subscription_id id) { return address(made, id); });
        });
        recipients_.resize(first);
        release(made);
        settle(core);
    }

    static const told* address(held& addressed, subscription_id id) {
        addressed.contents.envelope_.to = id;
        addressed.contents.envelope_.in_match = addressed.in_match;
        return &addressed.contents;
    }

    void mark_events_of(const auto& match, timestamp now) {
        match.for_each_step([&]<class Event>(auto, std::span<const Event> bound, bool) {
            if (bound.empty() || (!marks_.watches_any() && register_.channel_at(index_in<events, Event>).index.empty()))
                return;
            std::uint64_t code = 0;
            for (const Event& event : bound) marks_.mark(code = fingerprint(schema_of<Event>(), &event));
            marks_.expect(code, now);
        });
    }

    void copy_match(const auto& match, told& into) {
        into.envelope_.kind = notice_kind::match;
        match_body& body = into.contents().match.emplace();
        if (!spare_bodies_.empty()) {
            body = std::move(spare_bodies_.back());
            spare_bodies_.pop_back();
        }
        body.facts = facts_;
        body.steps.resize(size_of<typename std::remove_cvref_t<decltype(match)>::bindings>);
        std::size_t step = 0;
        match.for_each_step([&]<class Event>(std::string_view step_name, std::span<const Event> bound, bool) {
            for (const Event& event : bound)
                body.events.push_back({step, typename told::data::any_event{std::in_place_type<Event>, event}});
            body.steps[step++] = step_name;
        });
    }

    void discard(held_notice& unheld) override {
        auto& gone = static_cast<held&>(unheld);
        if (auto& body = gone.contents.contents().match) {
            body->events.clear();
            spare_bodies_.push_back(std::move(*body));
        }
        shelf_.destroy(gone);
    }

    static told last_notice(const subscription& ended) {
        told last;
        const bool expired = ended.state == subscription_state::expired;
        last.envelope_ = {
            .to = ended.id, .kind = expired ? notice_kind::expired : notice_kind::ended, .reason = ended.reason};
        last.contents().time = ended.due;
        return last;
    }

    void tell_of_end(const subscription& ended, engine_core& core) override {
        const told last = last_notice(ended);
        ended.callback(&last, core);
    }

    object_pool<held> shelf_;
    std::vector<match_body> spare_bodies_;  // they keep their room, so that a match allocates nothing
    published_facts facts_;
    noticeboard<Events...>* board_ = nullptr;
    std::vector<std::function<void(broker_handle<Events...>)>> starters_;
    bool started_ = false;
};

}  // namespace detail::pubsub
}  // namespace vigil
