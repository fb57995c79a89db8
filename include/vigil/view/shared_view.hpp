// Views that several instances of a scenario hold as one.
//
// Two views stay equal for ever if they are defined alike, both are still empty, and both instances hear every event
// that the view takes. Such a view sits on a shelf, where the scenario feeds it before any instance sees the event.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string_view>
#include <utility>
#include <vector>
#include <vigil/condition/analysis.hpp>
#include <vigil/core/list.hpp>
#include <vigil/view/view_store.hpp>

namespace vigil::detail {

// Where the text that a view's conditions borrow is kept.
std::vector<const char*> text_borrowed_by(const auto& view) {
    std::vector<const char*> places;
    hana::for_each(view.steps, [&](const auto& step) {
        step.condition.for_each_leaf([&]<class Leaf>([[maybe_unused]] const Leaf& each) {
            if constexpr (std::is_same_v<Leaf, constant<std::string_view>>) places.push_back(each.value.data());
        });
    });
    return places;
}

// Equal text is not enough, since what `held` borrows may go with the parameters that it came from.
template <class View>
bool can_stand_for(const View& held, const View& wanted) {
    return held.same_as(wanted) && text_borrowed_by(held) == text_borrowed_by(wanted);
}

// Only the newest few are looked at for one to share, so that many instances with views of their own stay cheap.
inline constexpr std::size_t most_views_compared = 16;

class shelved_view : public list_hook {
public:
    explicit shelved_view(const char* store_type) : type(store_type) {}
    shelved_view(const shelved_view&) = delete;
    shelved_view& operator=(const shelved_view&) = delete;
    virtual ~shelved_view() = default;

    virtual void take(const void* event, const char* event_type, bool loading, engine_core& core) = 0;

    const char* type;
    std::uint32_t holders = 0;
    bool fed = false;
};

struct view_shelf {
    short_list views;

    template <class Event>
    VIGIL_INLINE void feed(const Event& event, bool loading, engine_core& core) const {
        views.for_each([&](list_hook& each) VIGIL_INLINED {
            static_cast<shelved_view&>(each).take(&event, &type_token<Event>, loading, core);
        });
    }
};

class view_register;  // see scenario/view_register.hpp

// What a scenario tells the instance that it is setting up.
class view_library {
public:
    explicit view_library(workspace& shared) : space(shared) {}
    view_library(const view_library&) = delete;
    view_library& operator=(const view_library&) = delete;
    virtual ~view_library() = default;

    // The shelf for the events of a type, or for those whose field has this key, if the instance hears them all.
    virtual view_shelf* shelf_for(const char* event, const char* field, const void* key) = 0;

    workspace& space;
    view_register* registered = nullptr;  // while one of the scenario's rules is being saved or restored
};

template <class Event>
view_shelf* shelf_by_term(const auto&, view_library&) {
    return nullptr;
}

template <class Event, class Name, class Field, class Value>
view_shelf* shelf_by_term(const operation<comparison<std::equal_to<>>, field_read<Name, Field>, constant<Value>>& term,
                          view_library& library) {
    using key = typename common_field<Field, types<Event>>::type;
    if constexpr (std::is_same_v<key, Value> || (textual<key> && textual<Value>) ||
                  (std::integral<key> && std::integral<Value>)) {
        if (const auto wanted = exactly_as<key>(hana::at_c<1>(term.operands).value))
            return library.shelf_for(&type_token<Event>, &type_token<Field>, &*wanted);
    }
    return nullptr;
}

template <class Event, class Left, class Right>
view_shelf* shelf_by_term(const operation<both, Left, Right>& terms, view_library& library) {
    view_shelf* const found = shelf_by_term<Event>(hana::at_c<0>(terms.operands), library);
    return found != nullptr ? found : shelf_by_term<Event>(hana::at_c<1>(terms.operands), library);
}

// A hold on a store, which is on a shelf if it can be, and otherwise this instance's own.
template <class Store, class View>
class view_lease {
    using event = front_of<typename View::events>;

    struct leased final : shelved_view {
        leased(const View& view, workspace& space, view_library& in, view_shelf* on)
            : shelved_view(&type_token<leased>), keys(space.pool), store(view, space, keys), library(&in), shelf(on) {
            if (shelf != nullptr) shelf->views.push_back(*this);
        }

        void take(const void* given, const char* event_type, bool loading, engine_core& core) override {
            if (event_type != &type_token<event> || (loading && View::window_type::timed)) return;
            fed = true;
            store.expire(core.now, ignore);
            store.discard_closed();
            store.take(*static_cast<const event*>(given), core, ignore);
        }

        [[no_unique_address]] key_index<typename Store::key> keys;
        Store store;
        view_library* library;
        view_shelf* shelf;
    };

public:
    static constexpr bool has_own_keys = true;

    view_lease(const View& view, workspace& space, const auto& /*rule_keys*/) {
        view_shelf* const shelf = shelf_of(view, *space.library);
        held_ = shelf != nullptr ? find_unfed(view, *shelf) : nullptr;
        if (held_ == nullptr)
            held_ = new leased(view, shelf != nullptr ? space.library->space : space, *space.library, shelf);
        ++held_->holders;
        is_fed_here_ = shelf == nullptr;
    }
    view_lease(const view_lease&) = delete;
    view_lease& operator=(const view_lease&) = delete;
    ~view_lease() { release(*held_); }

    VIGIL_INLINE Store& store() const { return held_->store; }
    VIGIL_INLINE bool is_fed_here() const { return is_fed_here_; }

    static constexpr int saved_lists = 1;

    // A store that has other holders is saved apart, once. For restoring, this must be the lease of a new instance.
    void persist(auto& archive, bool is_table, timestamp now) {
        const auto contents = [&archive, is_table, now](Store& of) { of.persist(archive, is_table, now); };
        view_register& shared = *held_->library->registered;
        bool was_saved = false;
        archive.list(
            false, [&] { archive.row({}, [&] { save(archive, shared, contents); }); },
            [&] {
                archive.require(!std::exchange(was_saved, true), "one row for a view");
                restore(archive, shared, contents);
            });
        if (archive.restoring() && !was_saved) archive.as_unsaved([&] { contents(store()); });
    }

private:
    void save(auto& archive, auto& shared, const auto& contents) const {
        if (held_->holders > 1) {
            archive.text(shared.label_for(*held_, [contents, &kept = store()] { contents(kept); }));
        } else {
            archive.text({});
            contents(store());
        }
    }

    void restore(auto& archive, auto& shared, const auto& contents) {
        const auto fill = [&] {
            if (held_->holders > 1)
                hold(*new leased(store().view(), held_->library->space, *held_->library, held_->shelf));
            held_->fed = true;
            contents(store());
        };
        const std::string_view label = archive.text({});
        if (label.empty()) return fill();
        auto& saved = shared.find(archive, label);
        for (shelved_view* const each : saved.newest_copies()) {
            if (each->type != &type_token<leased>) continue;
            auto& copy = static_cast<leased&>(*each);
            if (copy.shelf == held_->shelf && can_stand_for(copy.store.view(), store().view())) return hold(copy);
        }
        archive.come_back_to(saved.bytes, fill);
        if (held_->shelf != nullptr) saved.copies.push_back(held_);
    }

    void hold(leased& other) {
        ++other.holders;
        release(*std::exchange(held_, &other));
    }

    static void release(leased& held) {
        if (--held.holders != 0) return;
        if (held.shelf != nullptr) held.shelf->views.erase(held);
        delete &held;
    }

    static view_shelf* shelf_of([[maybe_unused]] const View& view, [[maybe_unused]] view_library& library) {
        if constexpr (View::step_count == 1 && !View::is_earlier) {
            view_shelf* const for_all = library.shelf_for(&type_token<event>, nullptr, nullptr);
            return for_all != nullptr ? for_all : shelf_by_term<event>(hana::at_c<0>(view.steps).condition, library);
        } else {
            return nullptr;
        }
    }

    static leased* find_unfed(const View& view, const view_shelf& shelf) {
        list_hook* at = shelf.views.last();
        for (std::size_t left = most_views_compared; at != nullptr && left > 0; at = shelf.views.before(*at), --left) {
            auto& each = static_cast<shelved_view&>(*at);
            if (each.fed || each.type != &type_token<leased>) continue;
            if (can_stand_for(static_cast<leased&>(each).store.view(), view)) return &static_cast<leased&>(each);
        }
        return nullptr;
    }

    leased* held_;
    bool is_fed_here_;
};

}  // namespace vigil::detail
