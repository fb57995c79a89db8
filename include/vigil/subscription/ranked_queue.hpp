// The notices of a ranked mailbox. Each source has a heap, so that a change in its rarity moves none of them.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <utility>
#include <vector>
#include <vigil/core/hash_chains.hpp>
#include <vigil/core/list.hpp>
#include <vigil/engine/heap.hpp>
#include <vigil/subscription/filter_index.hpp>
#include <vigil/subscription/ranking.hpp>

namespace vigil::detail::pubsub {

// A notice is stored once, however many mailboxes it waits in. An event is hooked by its fingerprint until it matches.
struct held_notice : chain_hook {
    std::uint32_t holders = 1;
    bool in_match = false;
    short_list places{};  // in the queues that a match would reorder
};

// An event or a match on its way to the subscribers.
struct arrival {
    held_notice& held;
    const subject& contents;
    const source& from;
};

class ranked_queue {
    struct best_end;
    struct worst_end;
    struct lane;

    struct place : list_hook, tagged<best_end, heap_hook>, tagged<worst_end, heap_hook> {
        place(held_notice& notice, lane& in, std::uint64_t number) : held(&notice), home(&in), order(number) {}

        held_notice* held;
        lane* home;
        std::uint64_t order;
        scores rank{};
    };

    // With one criterion, a heap need not look beyond its own entries.
    struct key {
        std::uint64_t first;
        std::uint64_t order;
        const scores* all;
    };

    // Among equals the oldest is at both ends: the first to be pulled, and the first to be dropped.
    template <class Higher>
    struct nearer {
        VIGIL_INLINE bool operator()(const key& a, const key& b) const {
            if (a.first != b.first) return Higher{}(a.first, b.first);
            for (std::size_t i = 1; a.all != nullptr && i < most_criteria; ++i) {
                if ((*a.all)[i] != (*b.all)[i]) return Higher{}((*a.all)[i], (*b.all)[i]);
            }
            return a.order < b.order;
        }
    };

    struct settled {
        std::uint64_t score;
        std::uint64_t order;
        held_notice* held;

        bool operator<(const settled& other) const {
            return score != other.score ? score < other.score : order > other.order;
        }
    };

    struct lane {
        ranked_queue* queue;
        const source* from;  // null from a restore until the source is heard from, since a rule may be yet to join
        bool is_rule;
        std::string name;
        std::vector<scorer> scorers{};
        std::uint64_t seen = 0;
        indexed_heap<key, nearer<std::greater<>>> best{};
        indexed_heap<key, nearer<std::less<>>> worst{};
    };

    struct waiting {
        std::uint64_t order = 0;
        held_notice* held = nullptr;
        std::size_t lane = 0;
        scores rank{};
    };

public:
    ranked_queue(std::vector<rank_criterion> criteria, bool drops_worst, block_pool& pool)
        : criteria_(std::move(criteria)),
          drops_worst_(drops_worst),
          heeds_matches_(std::ranges::find(criteria_, measure::match, &rank_criterion::by) != criteria_.end()),
          is_settled_(criteria_.size() == 1 && !drops_worst && !heeds_matches_ && criteria_[0].by != measure::rarity),
          pool_(pool) {}

    // For one that there is no room for.
    void count(const arrival& incoming) { ++lane_of(incoming.from).seen; }

    void add(const arrival& incoming) {
        lane& home = lane_of(incoming.from);
        ++home.seen;
        enter(incoming.held, home,
              [&](std::size_t i, bool matched) { return home.scorers[i].score(incoming.contents, matched); });
    }

    held_notice& take_best() {
        if (!is_settled_) return take<best_end, std::greater<>>(&lane::best);
        held_notice& best = *settled_[0].held;
        std::pop_heap(settled_.begin(), settled_.end());
        settled_.pop_back();
        if (!settled_.empty()) foresee(*settled_[0].held);
        return best;
    }
    held_notice& take_worst() { return take<worst_end, std::less<>>(&lane::worst); }

    // Moves an event that has become part of a match, in every queue that ranks by that.
    static void promote(held_notice& held) {
        held.in_match = true;
        while (list_hook* const first = held.places.first()) {
            auto& moved = static_cast<place&>(*first);
            const lane& home = *moved.home;
            home.queue->unfile(moved);
            for (std::size_t i = 0; i < home.scorers.size(); ++i) {
                if (home.scorers[i].by() == measure::match) moved.rank[i] = home.scorers[i].oriented(1);
            }
            home.queue->file(moved);
        }
    }

    const std::vector<rank_criterion>& criteria() const { return criteria_; }

    // Scores are saved, since a notice does not keep all that they were made from. `hold` hears of each that is filed.
    void persist(auto& archive, std::size_t count, const auto& refer, const auto& hold) {
        static const schema no_fields;
        const std::size_t lanes = archive.count(lanes_.size());
        for (std::size_t i = 0; i < lanes; ++i) {
            lane& each = archive.restoring() ? add_lane(false, {}) : *lanes_[i];
            archive(each.is_rule, each.name, each.seen);
            if (archive.restoring()) score_for(each, source{no_fields});
        }
        const std::vector<waiting> all = in_order();
        for (std::size_t i = 0; i < count; ++i) {
            waiting each = archive.restoring() ? waiting{} : all[i];
            held_notice& held = refer(each.held);
            archive(each.lane);
            archive.require(each.lane < lanes_.size(), "a source that the mailbox listed");
            for (std::size_t j = 0; j < criteria_.size(); ++j) archive(each.rank[j]);
            if (!archive.restoring()) continue;
            enter(held, *lanes_[each.lane], [&](std::size_t j, bool) { return each.rank[j]; });
            hold(held);
        }
    }

private:
    // With the start of the contents that follow it.
    VIGIL_INLINE static void foresee(const held_notice& next) {
        for (const std::ptrdiff_t offset : {0, 64, 128})
            __builtin_prefetch(reinterpret_cast<const std::byte*>(&next) + offset);
    }

    VIGIL_INLINE void enter(held_notice& held, lane& home, const auto& score) {
        if (is_settled_) {
            settled_.append(pool_, settled{score(0, false), ++arrivals_, &held});
            return std::push_heap(settled_.begin(), settled_.end());
        }
        place& added = *std::construct_at(pool_allocator<place>{pool_}.allocate(1), held, home, ++arrivals_);
        const bool matched = held.in_match || home.is_rule;
        for (std::size_t i = 0; i < home.scorers.size(); ++i) added.rank[i] = score(i, matched);
        if (heeds_matches_ && !matched) held.places.push_back(added);
        file(added);
    }

    std::vector<waiting> in_order() const {
        std::vector<waiting> all;
        for (const settled& each : settled_) all.push_back({each.order, each.held, 0, {each.score}});
        for (std::size_t i = 0; i < lanes_.size(); ++i) {
            lanes_[i]->best.for_each_reached([](const key&) { return true; },
                                             [&](heap_hook& hook) {
                                                 const auto& each = owner_of<place, best_end>(hook);
                                                 all.push_back({each.order, each.held, i, each.rank});
                                             });
        }
        std::ranges::sort(all, {}, &waiting::order);
        return all;
    }

    lane& lane_of(const source& from) {
        for (const auto& each : lanes_) {
            if (each->from == &from) [[likely]]
                return *each;
        }
        return first_lane_of(from);
    }

    [[gnu::noinline]] lane& first_lane_of(const source& from) {
        const auto restored = std::ranges::find_if(lanes_, [&](const auto& each) {
            return each->from == nullptr && each->is_rule == from.is_rule && each->name == from.names.front();
        });
        lane& own = restored != lanes_.end() ? **restored : add_lane(from.is_rule, from.names.front());
        own.from = &from;
        score_for(own, from);
        return own;
    }

    lane& add_lane(bool is_rule, std::string name) {
        return *lanes_.emplace_back(std::make_unique<lane>(lane{this, nullptr, is_rule, std::move(name)}));
    }

    void score_for(lane& scored, const source& from) const {
        scored.scorers.clear();
        for (const rank_criterion& each : criteria_) scored.scorers.emplace_back(each, from);
    }

    void file(place& added) {
        const key filed{added.rank[0], added.order, criteria_.size() > 1 ? &added.rank : nullptr};
        added.home->best.insert(heap_hook_of<best_end>(added), filed, pool_);
        if (drops_worst_) added.home->worst.insert(heap_hook_of<worst_end>(added), filed, pool_);
    }

    void unfile(place& filed) const {
        filed.home->best.erase(heap_hook_of<best_end>(filed));
        if (drops_worst_) filed.home->worst.erase(heap_hook_of<worst_end>(filed));
        if (filed.list_hook::linked()) filed.held->places.erase(filed);
    }

    // Whether the end of one lane comes before that of another.
    template <class Higher>
    static bool beats(const place& a, const place& b) {
        const auto score = [](const place& of, std::size_t i) {
            const scorer& judge = of.home->scorers[i];
            return judge.by() == measure::rarity ? judge.oriented(~of.home->seen) : of.rank[i];
        };
        for (std::size_t i = 0; i < a.home->scorers.size(); ++i) {
            if (score(a, i) != score(b, i)) return Higher{}(score(a, i), score(b, i));
        }
        return a.order < b.order;
    }

    template <class End, class Higher>
    held_notice& take(auto lane::* heap) {
        place* found = nullptr;
        for (const auto& each : lanes_) {
            if (((*each).*heap).empty()) continue;
            auto& end = owner_of<place, End>(*((*each).*heap).top().member);
            if (found == nullptr || beats<Higher>(end, *found)) found = &end;
        }
        unfile(*found);
        held_notice& taken = *found->held;
        pool_allocator<place>{pool_}.deallocate(found, 1);
        return taken;
    }

    std::vector<rank_criterion> criteria_;
    bool drops_worst_;
    bool heeds_matches_;
    bool is_settled_;  // a rank is one number that never changes, and only the best ever leaves: one plain heap will do
    block_pool& pool_;
    std::uint64_t arrivals_ = 0;
    std::vector<std::unique_ptr<lane>> lanes_;
    buffer<settled> settled_;
};

}  // namespace vigil::detail::pubsub
