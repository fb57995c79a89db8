// A broker's subscriptions as a list of a snapshot, and what a snapshot cannot hold of them.
#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>
#include <vigil/subscription/post_office.hpp>
#include <vigil/subscription/saved_interest.hpp>

namespace vigil::detail::pubsub {

// What the subscriptions had before a restore. It is kept until the outcome is final.
struct keepsakes {
    struct of_subscription {
        decltype(subscription::callback) callback;
        std::unique_ptr<const selection> wanted;
        std::weak_ptr<const subscription_id> rules;
        instance_remover ask_to_remove = nullptr;
    };

    std::unordered_map<subscription_id, of_subscription> by_id;
    std::vector<held_notice*> restored;  // by number, and held by this
};

template <class Archive>
class saved_subscriptions {
public:
    saved_subscriptions(post_office& office, Archive& archive, const listed_types& listed, engine_core& core)
        : office_(office), archive_(archive), listed_(listed), core_(core) {}

    // Empties the office.
    static void set_aside(post_office& office, Archive& archive) {
        if (!office.kept_) office.kept_ = std::make_shared<keepsakes>();
        for (subscription* const each : office.book.all()) {
            if (each->callback || each->instance) keep(*each, office.kept_->by_id[each->id]);
            if (each->state == subscription_state::active) office.book.close(*each, subscription_state::ended, dawn);
            office.erase(*each);
        }
        office.book.start_over();
        office.marks.expect_none();
        office.awaiting_.clear();
        release_restored(office);
        archive.finally([&office] {
            if (!office.kept_) return;
            release_restored(office);
            office.is_shut_ = true;  // a callback's guard would unsubscribe whoever has its id now
            office.kept_ = nullptr;
            office.is_shut_ = false;
        });
    }

    // `persist_notice(held)` saves it, or when given null makes one and notes it in `restored`, and restores it.
    void persist(const auto& persist_notice) {
        const auto refer = [&](held_notice* held) -> held_notice& { return this->refer_to(held, persist_notice); };
        const auto save = [&] {
            for (subscription* const each : office_.book.all()) {
                if (each->state != subscription_state::unknown) archive_.row({}, [&] { persist_row(each, refer); });
            }
        };
        archive_.common(office_.awaiting_);
        archive_.list(true, save, [&] { persist_row(nullptr, refer); });
        if (!archive_.restoring()) return;
        const auto has_callback = [](const auto& each) { return each.second.callback != nullptr; };
        if (const auto left = std::ranges::count_if(office_.kept_->by_id, has_callback); left != 0)
            archive_.note_dropped(fmt::format("the callbacks of subscriptions that it does not have, {} in all", left));
    }

private:
    static void keep(subscription& gone, keepsakes::of_subscription& kept) {
        if (gone.callback) {
            kept.callback = std::exchange(gone.callback, nullptr);
            kept.wanted = std::move(gone.wanted);
        }
        if (gone.instance && kept.ask_to_remove == nullptr) {
            kept.rules = gone.instance->rules;
            kept.ask_to_remove = gone.instance->ask_to_remove;
        }
    }

    static void release_restored(post_office& office) {
        for (held_notice* const each : std::exchange(office.kept_->restored, {})) office.release(*each);
    }

    // Notices are numbered as they first come, and stated only then.
    held_notice& refer_to(held_notice* held, const auto& persist_notice) {
        std::size_t number = notices_;
        if (held != nullptr && held->holders > 1) number = numbers_.try_emplace(held, notices_).first->second;
        archive_(number);
        archive_.require(number <= notices_, "the number of a notice");
        if (number == notices_) {
            ++notices_;
            persist_notice(held, archive_.restoring() ? &office_.kept_->restored : nullptr);
        }
        return held != nullptr ? *held : *office_.kept_->restored[number];
    }

    void persist_row(subscription* saved, const auto& refer) {
        subscription& each = saved != nullptr ? save_terms(*saved) : restore_terms();
        std::string reason = each.reason ? *each.reason : "";
        bool has_box = each.box != nullptr;
        archive_(each.notices, each.owes_last_notice, reason, each.awaits_callback, has_box);
        archive_.require(has_box || !each.awaits_callback, "a mailbox in place of a callback");
        persist_instance(each);
        if (has_box) {
            mailbox settings = saved != nullptr ? each.box->settings() : mailbox{};
            persist_settings(archive_, settings, listed_);
            if (saved == nullptr) office_.give_mailbox(each, std::move(settings));
            each.box->persist(archive_, refer);
        }
        if (saved != nullptr) return;
        if (!reason.empty()) each.reason = boxed{std::move(reason)};
        if (each.state == subscription_state::active) resume(each);
    }

    subscription& save_terms(subscription& each) {
        archive_(each.id, each.state, each.due);
        if (each.state != subscription_state::active) return each;
        archive_(each.unstarted_span);
        persist_selection(archive_, to_save(*each.wanted), listed_);
        return each;
    }

    subscription& restore_terms() {
        subscription_id id{};
        subscription_state state{};
        timestamp due;
        archive_(id, state, due);
        archive_.require(office_.book.find_any(id) == nullptr, "each subscription once");
        archive_.require(state < subscription_state::unknown, "the state of a subscription");
        if (state != subscription_state::active) {
            subscription& over = office_.book.open(id, {});
            office_.book.close(over, state, due);
            return over;
        }
        std::optional<std::chrono::nanoseconds> unstarted_span;
        selection wanted;
        archive_(unstarted_span);
        persist_selection(archive_, wanted, listed_);
        subscription& active = office_.book.open(id, std::move(wanted));
        office_.book.set_lease(active, due, core_);
        active.unstarted_span = unstarted_span;
        return active;
    }

    void persist_instance(subscription& owner) {
        bool has_instance = owner.instance != nullptr;
        archive_(has_instance);
        if (!has_instance) return;
        if (archive_.restoring()) owner.instance = std::make_unique<leased_instance>();
        leased_instance& own = *owner.instance;
        archive_(own.name, own.scenario, own.has_started);
        persist_ranking(archive_, own.ranking, listed_);
        if (const auto* const kept = archive_.restoring() ? kept_for(owner) : nullptr) {
            own.rules = kept->rules;
            own.ask_to_remove = kept->ask_to_remove;
        }
    }

    keepsakes::of_subscription* kept_for(const subscription& each) const {
        const auto found = office_.kept_->by_id.find(each.id);
        return found != office_.kept_->by_id.end() ? &found->second : nullptr;
    }

    // It has the callback that its id had here, if that was for the same interest and has missed nothing.
    void resume(subscription& each) {
        const std::string misfit = misfit_of(*each.wanted, listed_);
        const bool needs_callback = !each.box || each.awaits_callback;
        const bool has_missed = each.box && (each.box->size() != 0 || each.box->untold_loss() != 0);
        auto* const kept = needs_callback && !has_missed && misfit.empty() ? kept_for(each) : nullptr;
        if (kept != nullptr && kept->callback && *kept->wanted == *each.wanted) {
            each.give_callback(std::exchange(kept->callback, nullptr));
        } else if (!each.box) {
            office_.give_mailbox(each, {});
            each.awaits_callback = true;
        }
        if (!misfit.empty()) office_.end(each, subscription_state::ended, "after a restore, " + misfit, core_);
    }

    post_office& office_;
    Archive& archive_;
    const listed_types& listed_;
    engine_core& core_;
    std::size_t notices_ = 0;
    std::unordered_map<const held_notice*, std::size_t> numbers_;  // of those that wait in several mailboxes
};

}  // namespace vigil::detail::pubsub
