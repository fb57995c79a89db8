// The views of one type in a rule. They can still differ, in their durations or thresholds.
#pragma once

#include <memory>
#include <optional>
#include <stdexcept>
#include <vigil/core/engine_core.hpp>

namespace vigil::detail {

// A Holder has a store(). The first is held in place, and a family exists only for a view that was included.
template <class Holder, bool MayHaveTwins>
class view_family {
    struct member {
        member(const auto& view, workspace& space, auto& rule_keys) : held(view, space, rule_keys) {}

        std::unique_ptr<member> twin;
        Holder held;
    };

public:
    void include(const auto& view, workspace& space, auto& rule_keys) {
        if (first_ && find(view) != nullptr) return;
        if (first_is_wanted_) {
            auto added = std::make_unique<member>(view, space, rule_keys);
            added->twin = std::move(first_->twin);
            first_->twin = std::move(added);
        } else {
            std::unique_ptr<member> others = first_ ? std::move(first_->twin) : nullptr;
            first_.emplace(view, space, rule_keys).twin = std::move(others);
            first_is_wanted_ = true;
        }
    }

    // Lets go of the views that `is_wanted` turns down. The first only waits for another to take its place.
    void keep_only(const auto& is_wanted) {
        first_is_wanted_ = first_is_wanted_ && is_wanted(first_->held.store().view());
        for (std::unique_ptr<member>* link = &first_->twin; *link;) {
            if (is_wanted((*link)->held.store().view())) {
                link = &(*link)->twin;
            } else {
                *link = std::move((*link)->twin);
            }
        }
    }

    // A view that only a callback names may not have been included.
    template <bool Included = false>
    VIGIL_INLINE const auto& get(const auto& view) const {
        if ((Included && (!MayHaveTwins || first_->twin == nullptr)) || first_->held.store().view().same_as(view))
            [[likely]]
            return first_->held.store();
        return get_other(view).held.store();
    }

    const Holder& holder_of(const auto& view) const { return get_other(view).held; }

    VIGIL_INLINE void for_each(const auto& visit) {
        visit(first_->held);
        if constexpr (MayHaveTwins) {
            for (member* each = first_->twin.get(); each != nullptr; each = each->twin.get()) [[unlikely]]
                visit(each->held);
        }
    }

private:
    [[gnu::noinline, gnu::pure]] const member* find(const auto& view) const {
        const member* each = first_is_wanted_ ? &*first_ : first_->twin.get();
        while (each != nullptr && !each->held.store().view().same_as(view)) each = each->twin.get();
        return each;
    }

    [[noreturn, gnu::cold, gnu::noinline]] static void refuse() {
        raise<std::logic_error>("this view is not one that the rule keeps; name it in the pattern, or in keep(...)");
    }

    VIGIL_INLINE const member& get_other(const auto& view) const {
        const member* const found = find(view);
        if (found == nullptr) refuse();
        return *found;
    }

    std::optional<member> first_;
    bool first_is_wanted_ = false;
};

}  // namespace vigil::detail
