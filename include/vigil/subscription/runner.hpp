// A broker at work: it turns the events that it hears, and the matches that rules publish, into notices.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>
#include <vigil/subscription/post_office.hpp>
#include <vigil/subscription/saved_subscriptions.hpp>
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
    std::uint64_t opened = 0;  // here, so that no id or instance of a broker's is taken for that of its replacement
    std::vector<source> rules;
    key_table<std::tuple<std::string, std::uintptr_t>, numbered> numbers;

    // The instances of a scenario have many rules of one name and shape, and these are one source.
    std::size_t number_of(const std::string& rule, const std::vector<step_info>& steps) {
        auto& found = numbers.find_or_insert({{rule, reinterpret_cast<std::uintptr_t>(&steps)}});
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
    using hook = std::function<void(broker_handle<Events...>)>;
    using match_body = typename told::data::match_body;

    struct held : held_notice {
        explicit held(timestamp time) { contents.contents().time = time; }
        template <class Event>
        VIGIL_INLINE held(timestamp time, const Event& event) : contents(addressee{}, time, event) {}

        told contents;
    };

public:
    using events = types<Events...>;

    broker_runner(broker<Events...> given, const lodging& home)
        : post_office(std::move(given.name), given.memory, home),
          starters_(std::move(given.starters)),
          restorers_(std::move(given.restorers)) {
        (add_source(source{schema_of<Events>(), topical<Events>}), ...);
        for (std::size_t type = 0; type < of_type_.size(); ++type) of_type_[type] = &book.channel_at(type);
    }
    ~broker_runner() {
        shut();
        if (board_ != nullptr && board_->runner == this) board_->runner = nullptr;
    }

    void add_source(source added) { book.add_source(std::move(added)); }

    void on_join(engine_core& core) {
        board_ = &core.listed.shared<noticeboard<Events...>>(name());
        board_->runner = this;
        for (const source& rule : board_->rules) add_source(rule);
        if (core.now == dawn) return;
        start(core);
        core.conclude();
    }

    subscription& open(selection wanted, const lease& given, engine_core& core) {
        core.note_change_by_hand();
        subscription& added = book.open(subscription_id{++board_->opened}, std::move(wanted));
        book.set_lease(added, given, core);
        return added;
    }

    timestamp next_due() const { return sooner(post_office::next_due(), restored_at_); }

    void on_instant(engine_core& core) {
        if (!started_ || restored_at_ != never) [[unlikely]]
            started_ ? resume(core) : start(core);
        check_instances(core);
        expire_leases(core);
    }

    template <class Event>
    VIGIL_INLINE void on_event(const Event& event, engine_core& core) {
        const channel& own = *of_type_[index_in<events, Event>];
        if (!own.index.empty()) offer(event, own, core);
        marks.expect_none();
        check_instances(core);
    }

    void publish(const auto& match, const publication& how, engine_core& core) {
        mark_events_of(match, core.now);
        const channel& own = book.channel_at(how.number);
        if (own.index.empty() && !how.owner) return;

        facts_.take_from(match);
        facts_.priority = how.priority;
        std::array<const void*, 1 + size_of<typename std::remove_cvref_t<decltype(match)>::bindings>> parts{&facts_};
        std::size_t part = 0;
        match.for_each_step(
            [&](auto, const auto& bound, bool) { parts[++part] = bound.empty() ? nullptr : &bound.back(); });
        const subject tested{parts.data(), how.topic.empty() ? match.rule_name() : how.topic};
        const std::uint32_t others = recipients.size();
        delivery_list listed = list_recipients(own, tested);
        if (subscription* const owner = how.owner ? book.find_any(*how.owner) : nullptr) add_to(listed, *owner);
        if (listed.size == 0) return;

        held& made = shelf_.create(core.now);
        core.guard(name(), [&] {
            copy_match(match, made.contents);
            deliver(
                listed, own.from, tested, core,
                [&](subscription_id id) { return made.contents.envelope_.to = id, &made.contents; },
                [&]() -> held_notice& { return ++made.holders, made; });
        });
        recipients.truncate(others);
        release(made);
        settle(core);
    }

    // What was lost comes first, and the end comes last.
    VIGIL_INLINE std::optional<told> pull(subscription& from, timestamp now) {
        if (from.box->untold_loss() != 0 || from.box->size() == 0) [[unlikely]]
            return pull_news_of(from, now);
        return hand_over<Events...>(static_cast<held&>(from.box->take()), from.id);
    }

    // The callback is given what has waited for it, and then takes the mailbox's place.
    void attach(subscription& to, decltype(subscription::callback) callback, engine_core& core) {
        to.awaits_callback = false;
        while (to.state != subscription_state::unknown) {
            const std::optional<told> waited = pull(to, core.now);
            if (!waited) break;
            call(core, [&] { callback(&*waited, core); });
        }
        if (to.state == subscription_state::active) to.give_callback(std::move(callback));
    }

    void persist(auto& archive, engine_core& core) {
        archive.part(name(), "broker", [&] {
            using saved = saved_subscriptions<std::remove_reference_t<decltype(archive)>>;
            if (archive.restoring()) {
                saved::set_aside(*this, archive);
                started_ = false;
            }
            archive.common(board_->opened, started_);
            const listed_types listed{archive, {archive.template name_of<Events>()...}, sources()};
            saved{*this, archive, listed, core}.persist([&](held_notice* present, std::vector<held_notice*>* restored) {
                if (present == nullptr) present = restored->emplace_back(&shelf_.create(dawn));
                persist_notice(archive, static_cast<held&>(*present), listed);
            });
            if (!archive.restoring()) return;
            archive.require(
                std::ranges::all_of(
                    book.all(), [&](const subscription* each) { return each->id <= subscription_id{board_->opened}; }),
                "only ids that the broker has given out");
            const bool has_work = !started_ || (!restorers_.empty() && !unattached(core.now).empty());
            restored_at_ = has_work && core.now != dawn ? core.now : never;
        });
    }

    void list_statistics(timestamp now, std::vector<rule_statistics>& list) const {
        list.push_back(
            {name(), 0, keys(now), sizeof(*this) + space.bytes() + book.bytes() + marks.bytes() + shelf_.bytes()});
    }

private:
    void start(engine_core& core) {
        started_ = true;
        book.start_leases(core);
        resume(core);
        call_each(starters_, core);
    }

    void resume(engine_core& core) {
        restored_at_ = never;
        if (!restorers_.empty() && !unattached(core.now).empty()) call_each(restorers_, core);
    }

    void call_each(const std::vector<hook>& hooks, engine_core& core) {
        for (const hook& each : hooks) call(core, [&] { each({*this, core}); });
        settle(core);
    }

    void persist_notice(auto& archive, held& each, const listed_types& listed) {
        bool is_watched = each.linked();
        archive(each.in_match, is_watched);
        each.contents.contents().persist(archive, listed);
        if (!archive.restoring()) return;
        if (each.contents.is_match()) each.contents.envelope_.kind = notice_kind::match;
        each.contents.contents().event.visit([&]<class Event>(const Event& event) {
            if (is_watched) marks.watch(each, fingerprint(schema_of<Event>(), &event));
        });
    }

    // The last to hold an event is given the event itself.
    template <class Event, class... Others>
    VIGIL_INLINE std::optional<told> hand_over(held& taken, subscription_id to) {
        Event* const event = taken.contents.contents().event.template owned<Event>();
        if (event == nullptr) {
            if constexpr (sizeof...(Others) != 0) return hand_over<Others...>(taken, to);
            return copy_of_match(taken, to);
        }
        const auto let_go = [this](held* gone) VIGIL_INLINED {
            if (--gone->holders != 0) return;
            marks.forget(*gone);
            shelf_.destroy(*gone);
        };
        const std::unique_ptr<held, decltype(let_go)> holding{&taken, let_go};
        const addressee whom{to, taken.in_match};
        const timestamp time = taken.contents.time();
        if (taken.holders == 1) return std::optional<told>{std::in_place, whom, time, std::move(*event)};
        return std::optional<told>{std::in_place, whom, time, *event};
    }

    [[gnu::noinline]] std::optional<told> copy_of_match(held& taken, subscription_id to) {
        const auto let_go = [this](held* gone) { release(*gone); };
        const std::unique_ptr<held, decltype(let_go)> holding{&taken, let_go};
        std::optional<told> copy{taken.contents};
        copy->envelope_.to = to;
        copy->envelope_.in_match = taken.in_match;
        return copy;
    }

    [[gnu::noinline]] static std::optional<told> pull_news_of(subscription& from, timestamp now) {
        if (from.box->untold_loss() == 0)
            return std::exchange(from.owes_last_notice, false) ? std::optional{last_notice(from)} : std::nullopt;
        told loss;
        loss.envelope_ = {.to = from.id, .kind = notice_kind::lost, .lost = from.box->tell_loss()};
        loss.contents().time = now;
        return loss;
    }

    template <class Event>
    void offer(const Event& event, const channel& own, engine_core& core) {
        with_topic(event, core, name(), [&](std::string_view topic) VIGIL_INLINED {
            const subject tested{.topic = topic, .event = &event};
            const delivery_list listed = list_recipients(own, tested);
            if (listed.size != 0) deliver_event(event, listed, own.from, tested, core);
        });
    }

    // A callback is lent the event itself, so only a mailbox makes a copy.
    template <class Event>
    VIGIL_INLINE void deliver_event(const Event& event, delivery_list listed, const source& from, const subject& tested,
                                    engine_core& core) {
        const bool matched = marks.expects_any(core.now) && marks.expects(fingerprint(schema_of<Event>(), &event));
        const auto lend = [&](subscription_id id) VIGIL_INLINED {
            lent_.contents().time = core.now;
            lent_.contents().event.lend(event);
            lent_.envelope_.in_match = matched;
            lent_.envelope_.to = id;
            return &lent_;
        };
        deliver(listed, from, tested, core, lend,
                [&]() VIGIL_INLINED -> held_notice& { return hold(event, matched, core.now); });
        settle(core);
    }

    template <class Event>
    VIGIL_INLINE held& hold(const Event& event, bool matched, timestamp now) {
        held& made = shelf_.create(now, event);
        shelf_.foresee_next();
        made.in_match = matched;
        if (!matched && !board_->rules.empty()) marks.watch(made, fingerprint(schema_of<Event>(), &event));
        return made;
    }

    void mark_events_of(const auto& match, timestamp now) {
        match.for_each_step([&]<class Event>(auto, std::span<const Event> bound, bool) {
            if (bound.empty() || (!marks.watches_any() && book.channel_at(index_in<events, Event>).index.empty()))
                return;
            std::uint64_t code = 0;
            for (const Event& event : bound) marks.mark(code = fingerprint(schema_of<Event>(), &event));
            marks.expect(code, now);
        });
    }

    void copy_match(const auto& match, told& into) {
        into.envelope_.kind = notice_kind::match;
        if (spare_bodies_.empty()) spare_bodies_.emplace_back(match_body{});
        match_body& body = *(into.contents().match = std::move(spare_bodies_.back()));
        spare_bodies_.pop_back();
        body.facts = static_cast<const match_facts&>(facts_);
        body.steps.resize(size_of<typename std::remove_cvref_t<decltype(match)>::bindings>);
        std::size_t step = 0;
        match.for_each_step([&]<class Event>(std::string_view step_name, std::span<const Event> bound, bool) {
            for (const Event& event : bound) body.events.push_back({step, {std::in_place, event}});
            body.steps[step++] = step_name;
        });
    }

    void discard(held_notice& unheld) override {
        auto& gone = static_cast<held&>(unheld);
        if (auto& body = gone.contents.contents().match) {
            body->events.clear();
            spare_bodies_.push_back(std::move(body));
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

    std::array<const channel*, sizeof...(Events)> of_type_{};
    told lent_;
    object_pool<held> shelf_;
    std::vector<boxed<match_body>> spare_bodies_;  // they keep their room, so that a match allocates nothing
    published_facts facts_;
    noticeboard<Events...>* board_ = nullptr;
    std::vector<hook> starters_;
    std::vector<hook> restorers_;
    timestamp restored_at_ = never;  // until what a restore has left to do is done
    bool started_ = false;
};

}  // namespace detail::pubsub
}  // namespace vigil
