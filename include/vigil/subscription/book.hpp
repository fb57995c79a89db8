// A broker's subscriptions, with their leases and their places in the indexes. It knows no event type.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <forward_list>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>
#include <vigil/core/engine_core.hpp>
#include <vigil/engine/timer_queue.hpp>
#include <vigil/scenario/command.hpp>
#include <vigil/subscription/filter_index.hpp>
#include <vigil/subscription/interest.hpp>
#include <vigil/subscription/lease.hpp>
#include <vigil/subscription/mailbox.hpp>
#include <vigil/subscription/notice.hpp>

namespace vigil::detail::pubsub {

struct subscription;

struct recipient {
    subscription_id id;
    subscription* to;
};

using filing = filter_index::entry;

// The instance of a scenario that was made for a subscription.
struct leased_instance {
    std::string name;
    std::string scenario;
    instance_remover ask_to_remove = nullptr;
    std::vector<rank_criterion> ranking;  // it can be checked only once the instance's rules exist
    bool has_started = false;
    std::weak_ptr<const subscription_id> rules{};  // their actions hold it, so it lapses if the host removes them
};

// `due` is the end of its lease. Once it is over, that is when it ended, and its timer's hook queues it to be
// forgotten.
struct subscription : timer_hook {
    std::uint64_t notices = 0;
    std::unique_ptr<notice_queue> box;
    std::function<void(const void* notice, engine_core&)> callback;
    subscription_id id{};
    filing first_filing;  // most have only one, which so shares the cache lines that a delivery reads

    subscription_state state = subscription_state::active;
    bool owes_last_notice = false;
    bool awaits_callback = false;  // since a restore, and has a mailbox meanwhile
    std::forward_list<filing> more_filings;
    std::unique_ptr<const selection> wanted;
    std::optional<std::chrono::nanoseconds> unstarted_span;
    boxed<std::string> reason;
    std::unique_ptr<leased_instance> instance;

    void give_callback(decltype(callback) given) {
        callback = std::move(given);
        box = nullptr;
        awaits_callback = false;
    }
};

// A source, and the subscriptions to it.
struct channel {
    source from;
    filter_index index{};
};

class subscription_book {
    using table = key_table<subscription_id, subscription>;

public:
    explicit subscription_book(block_pool& pool) : pool_(pool) {}

    std::size_t active() const { return active_; }
    std::span<const source* const> sources() const { return sources_; }
    channel& channel_at(std::size_t number) const { return *channels_[number]; }

    // Those who asked for its name, its topic or all matches before it came hear it too.
    void add_source(source added) {
        sources_.push_back(&channels_.emplace_back(std::make_unique<channel>(channel{std::move(added)}))->from);
        for (const recipient& each : all_active()) file(*each.to, sources_.size() - 1);
    }

    subscription* find_any(subscription_id id) const {
        table::row& found = table_.find({id});
        return table_.is_vacant(found) ? nullptr : &found;
    }

    subscription& open(subscription_id id, selection wanted) {
        subscription& added = table_.insert({id});
        added.id = id;
        added.wanted = std::make_unique<const selection>(std::move(wanted));
        for (std::size_t number = 0; number < sources_.size(); ++number) file(added, number);
        ++active_;
        return added;
    }

    void set_lease(subscription& leased, const lease& given, engine_core& core) {
        timers_.cancel(leased);
        leased.unstarted_span = core.now == dawn ? given.span : std::nullopt;
        timers_.set(leased, given.span && core.now != dawn ? later_by(core.now, *given.span) : given.end, pool_);
        core.wake_by(leased.due);
    }

    // The engine has its first time.
    void start_leases(engine_core& core) {
        for (const recipient& each : all_active()) {
            if (each.to->unstarted_span) set_lease(*each.to, *each.to->unstarted_span, core);
        }
        over_.for_each([&](list_hook& each) { static_cast<subscription&>(each).due = core.now; });
    }

    timestamp next_due() const { return timers_.next_due(); }

    void for_each_due(timestamp now, const auto& visit) const {
        timers_.for_each_due(now, [&](timer_hook& timer) { visit(static_cast<subscription&>(timer)); });
    }

    // It hears nothing more, and is remembered until it is erased.
    void close(subscription& closed, subscription_state how, timestamp now) {
        filter_index::erase(closed.first_filing);
        for (filing& each : closed.more_filings) filter_index::erase(each);
        closed.more_filings.clear();
        closed.wanted = nullptr;
        timers_.cancel(closed);
        closed.state = how;
        closed.due = now;
        over_.push_back(closed);
        --active_;
    }

    // Puts it first among those that are over.
    void forget(subscription& closed) {
        closed.state = subscription_state::unknown;
        closed.unlink();
        closed.link_before(over_.front());
    }

    subscription* longest_over() const { return over_.empty() ? nullptr : &static_cast<subscription&>(over_.front()); }

    void erase(subscription& closed) {
        closed.unlink();
        table_.erase(static_cast<table::row&>(closed));
    }

    // Oldest first.
    std::vector<recipient> all_active() const {
        std::vector<recipient> found;
        table_.for_each([&](subscription& each) {
            if (each.state == subscription_state::active) found.push_back({each.id, &each});
        });
        std::ranges::sort(found, {}, &recipient::id);
        return found;
    }

    // The active ones oldest first, and then the others as they are to be forgotten.
    std::vector<subscription*> all() const {
        std::vector<subscription*> found;
        for (const recipient& each : all_active()) found.push_back(each.to);
        over_.for_each([&](list_hook& each) { found.push_back(&static_cast<subscription&>(each)); });
        return found;
    }

    // For an empty book, when time may have been set back.
    void start_over() { timers_.start_over(); }

    std::size_t bytes() const {
        std::size_t total = table_.bytes();
        for (const auto& each : channels_) total += sizeof(channel) + each->index.bytes();
        return total;
    }

private:
    void file(subscription& filed, std::size_t number) {
        channel& in = *channels_[number];
        if (!filed.wanted->covers(in.from, number)) return;
        const clause on_topic = filed.wanted->topic_terms();
        for (clause& terms : bind(filed.wanted->content, in.from)) {
            terms.insert(terms.end(), on_topic.begin(), on_topic.end());
            filing& added =
                filed.first_filing.owner == nullptr ? filed.first_filing : filed.more_filings.emplace_front();
            added.owner = &filed;
            in.index.insert(added, std::move(terms), pool_);
        }
    }

    block_pool& pool_;
    std::vector<std::unique_ptr<channel>> channels_;
    std::vector<const source*> sources_;
    table table_;
    timer_queue<4> timers_;
    hook_list over_;
    std::size_t active_ = 0;
};

}  // namespace vigil::detail::pubsub
