// The stores of one rule's views, and which of its reads each serves: at first, under new values, and in a snapshot.
#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <vector>
#include <vigil/core/revision.hpp>
#include <vigil/view/view_family.hpp>
#include <vigil/view/view_layout.hpp>

namespace vigil::detail {

template <class Layout>
class view_stores {
    using views = typename Layout::views;

    template <class View>
    using family = view_family<typename Layout::template of<View>::holder, Layout::template of<View>::may_have_twins>;

    template <class... Views>
    struct families : family<Views>... {};

    template <class... Views>
    struct view_lists : std::vector<Views>... {
        template <class View>
        const std::vector<View>& of() const {
            return *this;
        }
        template <class View>
        void add(const View& view) {
            std::vector<View>::push_back(view);
        }
    };

public:
    // The view of each read of a rule, in order.
    using as_read = applied<views, view_lists>;

    explicit view_stores(block_pool& pool) : keys_(pool) {}

    VIGIL_INLINE typename Layout::rule_keys& keys() { return keys_; }

    template <class Read>
    void include(const Read& read, workspace& space) {
        family_of<typename Read::view_type>().include(read.view, space, keys_);
    }

    // Reads can neither part nor come to share a store, since a store is not copied or moved.
    static bool can_adapt(const as_read& before, const as_read& after) {
        bool can = true;
        for_each_type<views>([&]<class View> {
            const std::vector<View>& old = before.template of<View>();
            const std::vector<View>& wanted = after.template of<View>();
            for (std::size_t i = 0; i < old.size(); ++i)
                can = can && first_like(old[i], old) == first_like(wanted[i], wanted);
        });
        return can;
    }

    // In a replacement each store goes on as the view in the place of its first read.
    template <revision How>
    void adapt(const as_read& before, const as_read& after, [[maybe_unused]] workspace& space,
               [[maybe_unused]] timestamp now) {
        for_each_type<views>([&]<class View> {
            const std::vector<View>& wanted = after.template of<View>();
            if constexpr (How == revision::edit) {
                family_of<View>().keep_only([&](const View& held) {
                    return std::ranges::any_of(wanted, [&](const View& each) { return can_stand_for(held, each); });
                });
                for (const View& each : wanted) family_of<View>().include(each, space, keys_);
            } else {
                family_of<View>().for_each([&](auto& held) {
                    held.store().adapt_to(wanted[first_like(held.store().view(), before.template of<View>())], now);
                });
            }
        });
    }

    // Views are matched by the place of their reads in the rule. Reads that are equal share a store, and under other
    // values they may not, so each says which read's store it had. Of those that have become equal, the fullest serves.
    void persist(const auto& for_each_read, auto& archive, engine_core& core) {
        struct saved_read {
            const void* holder;
            std::span<char> lists{};    // that it had
            std::span<char> fullest{};  // in the first read of a holder
        };
        std::vector<saved_read> reads;
        const auto for_each_holder = [&](const auto& visit) {
            std::size_t own = 0;
            for_each_read([&]<class Read>(const Read& read) {
                using view = typename Read::view_type;
                auto& holder = to_save(family_of<view>().holder_of(read.view));
                if (own == reads.size()) reads.push_back({&holder});
                const auto first = std::ranges::find(reads, &holder, &saved_read::holder) - reads.begin();
                visit(own++, static_cast<std::size_t>(first), holder.saved_lists,
                      [&] { holder.persist(archive, !Layout::template keyed<view>, core.now); });
            });
        };
        for_each_holder([&](std::size_t own, std::size_t first, int lists, const auto& contents) {
            std::size_t source = archive.restoring() ? own : first;
            archive.common(source);
            archive.require(source <= own, "an earlier view");
            if (archive.restoring()) {
                reads[own].lists = source == own ? archive.skip_lists(lists) : reads[source].lists;
                if (reads[own].lists.size() >= reads[first].fullest.size()) reads[first].fullest = reads[own].lists;
            } else if (source == own) {
                contents();
            }
        });
        if (!archive.restoring()) return;
        for_each_holder([&](std::size_t own, std::size_t first, int /*lists*/, const auto& contents) {
            if (own == first) archive.come_back_to(reads[own].fullest, contents);
        });
    }

protected:
    template <class View>
    family<View>& family_of() {
        return families_;
    }
    template <class View>
    const family<View>& family_of() const {
        return families_;
    }

    template <bool OnlyFedHere = false>
    VIGIL_INLINE void for_each_store(const auto& visit) {
        for_each_type<views>([&]<class View>() VIGIL_INLINED {
            family_of<View>().for_each([&](auto& held) VIGIL_INLINED {
                if (!OnlyFedHere || held.is_fed_here()) visit(static_cast<View*>(nullptr), held.store());
            });
        });
    }

    // The rule's own, and those of its tables and leases.
    void for_each_index_of_keys(const auto& visit) {
        visit(keys_);
        for_each_type<views>([&]<class View> {
            if constexpr (Layout::template of<View>::holder::has_own_keys)
                family_of<View>().for_each([&](auto& held) { visit(held.store().keys()); });
        });
    }

private:
    template <class View>
    static std::size_t first_like(const View& view, const std::vector<View>& all) {
        std::size_t place = 0;
        while (place + 1 < all.size() && !all[place].same_as(view)) ++place;
        return place;
    }

    [[no_unique_address]] typename Layout::rule_keys keys_;
    applied<views, families> families_;
};

}  // namespace vigil::detail
