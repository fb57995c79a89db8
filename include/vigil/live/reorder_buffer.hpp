// Holds events, and gives them back in order of time.
//
// Each feed is nearly in order, so it gets a sorted run of its own, which a new event joins at or near the end. Only
// the heads of the runs are ever compared with each other. An event that belongs far back goes to a tree instead.
#pragma once

#include <vigil/core/ring.hpp>
#include <vigil/live/host_clock.hpp>
#include <vigil/live/min_tree.hpp>

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <utility>
#include <vector>

namespace vigil::live::detail {

inline constexpr std::size_t most_runs = 65'536;

template <class Item>
class reorder_buffer {
public:
    bool empty() const { return size_ == 0; }
    std::size_t size() const { return size_; }

    void make_room_for(std::size_t run) {
        if (run >= runs_.size()) {
            std::vector<sorted_run> more(std::bit_ceil(run + 1));  // a ring cannot be moved
            for (std::size_t i = 0; i < runs_.size(); ++i) {
                more[i].newest = runs_[i].newest;
                for (; !runs_[i].empty(); runs_[i].pop()) more[i].push(pool_, std::move(runs_[i].front()));
            }
            runs_.swap(more);
        }
        heads_.make_room_for(run);
    }

    // The item is what `make` returns. Items of one time leave in the order of the low 48 bits of `turn`.
    VIGIL_INLINE void insert(std::size_t run, timestamp time, std::uint64_t turn, const auto& make) {
        const rank place = rank_of(time, turn * most_runs + run);
        sorted_run& own = runs_[run];
        if (own.empty()) heads_.set(run, place);
        if (own.empty() || own.newest <= place) [[likely]] {
            own.newest = place;
            own.push(pool_, place, make);
        } else {
            insert_out_of_order(run, entry{place, make});
        }
        ++size_;
    }

    // `far_off` if there is none.
    timestamp oldest_time() const { return time_of(oldest()); }

    // `take` gets the item and its time. It must neither throw nor use the buffer.
    VIGIL_INLINE void pop_until(timestamp limit, const auto& take) {
        limit = sooner(limit, far_off - nanoseconds{1});
        while (!stragglers_.empty() && oldest_time() <= limit) [[unlikely]]
            pop(take);
        while (time_of(heads_.least()) <= limit) pop_run(take);
    }

    [[gnu::noinline]] void pop(const auto& take) {
        if (oldest() == heads_.least()) return pop_run(take);
        --size_;
        take(stragglers_.begin()->second, time_of(oldest()));
        stragglers_.erase(stragglers_.begin());
    }

    // Calls visit(run, time, turn, item), as they were given to `insert`, in the order in which they would leave.
    void for_each(const auto& visit) {
        std::vector<std::pair<rank, Item*>> all;
        all.reserve(size_);
        for (sorted_run& own : runs_) {
            for (auto at = own.head(); at != own.tail(); ++at) all.emplace_back(own[at].place, &own[at].item);
        }
        for (auto& [place, item] : stragglers_) all.emplace_back(place, &item);
        std::ranges::sort(all, {}, &std::pair<rank, Item*>::first);
        for (const auto& [place, item] : all) {
            const auto rest = static_cast<std::uint64_t>(place);
            visit(rest % most_runs, time_of(place), rest / most_runs, *item);
        }
    }

private:
    VIGIL_INLINE void pop_run(const auto& take) {
        const rank place = heads_.least();
        --size_;
        const std::size_t run = static_cast<std::size_t>(place) % most_runs;
        sorted_run& own = runs_[run];
        heads_.set(run, own.size() > 1 ? own[own.head() + 1].place : last);
        take(own.front().item, time_of(place));
        own.pop();
    }

    // The time, the turn and the run in one number, which compares without a branch.
    __extension__ using rank = __int128;

    static constexpr rank rank_of(timestamp time, std::uint64_t rest) {
        return rank{time.time_since_epoch().count()} << 64U | rest;
    }
    static timestamp time_of(rank place) { return timestamp{nanoseconds{static_cast<std::int64_t>(place >> 64U)}}; }
    static constexpr rank last = rank_of(far_off, 0);

    struct entry {
        VIGIL_INLINE entry(rank own, const auto& make) : place(own), item(make()) {}

        rank place;
        Item item;
    };
    struct alignas(64) sorted_run : vigil::detail::ring<entry> {
        rank newest = 0;  // a copy of the last entry's, which saves a load on the way to every insertion
    };

    rank oldest() const {
        return stragglers_.empty() || heads_.least() <= stragglers_.begin()->first ? heads_.least()
                                                                                   : stragglers_.begin()->first;
    }

    [[gnu::noinline]] void insert_out_of_order(std::size_t run, entry&& added) {
        constexpr std::uint32_t most_moves = 64;
        sorted_run& own = runs_[run];
        if (own.size() > most_moves && added.place < own[own.tail() - most_moves].place) {
            stragglers_.emplace(added.place, std::move(added.item));
            return;
        }
        auto hole = own.tail() - 1;
        own.reserve(pool_, own.size() + 1);
        own.push(pool_, std::move(own[hole]));
        for (; hole != own.head() && added.place < own[hole - 1].place; --hole) {
            vigil::detail::remake(own[hole], std::move(own[hole - 1]));
        }
        if (hole == own.head()) heads_.set(run, added.place);
        vigil::detail::remake(own[hole], std::move(added));
    }

    using straggler_allocator = vigil::detail::pool_allocator<std::pair<const rank, Item>>;

    vigil::detail::block_pool pool_;
    std::vector<sorted_run> runs_;
    min_tree<rank> heads_{last};
    std::multimap<rank, Item, std::less<>, straggler_allocator> stragglers_{straggler_allocator{pool_}};
    std::size_t size_ = 0;
};

}  // namespace vigil::live::detail
