// Finds the instances that an event concerns: those with a parameter equal to one of its fields.
#pragma once

#include <algorithm>
#include <cstdint>
#include <ranges>
#include <string>
#include <vigil/core/engine_core.hpp>
#include <vigil/core/key_table.hpp>
#include <vigil/core/keying.hpp>
#include <vigil/scenario/parameter.hpp>
#include <vigil/view/shared_view.hpp>

namespace vigil::detail {

// The instances under one value, oldest first. They are side by side, so that fetching one need not wait for another.
template <class Instance>
class audience : public view_shelf {
public:
    bool empty() const { return seats_.size() == vacated_; }

    VIGIL_INLINE void for_each(const auto& visit) const {
        for (const seat& each : seats_) {
            if (each.instance != nullptr) visit(*each.instance);
        }
    }

    bool contains(const Instance& wanted) {
        const seat* const found = seat_of(wanted);
        return found != seats_.end() && found->instance == &wanted;
    }

    void add(Instance& joining, block_pool& pool) {
        const auto at = seat_of(joining) - seats_.begin();
        if (at == seats_.size() || seats_.begin()[at].number != joining.number) {
            seats_.append(pool, seat{joining.number, &joining});
            std::rotate(seats_.begin() + at, seats_.end() - 1, seats_.end());
        } else if (std::exchange(seats_.begin()[at].instance, &joining) == nullptr) {
            --vacated_;
        }
    }

    // Seats are closed up only when half are vacant, which makes leaving a large audience cheap.
    void remove(const Instance& leaving) {
        if (!contains(leaving)) return;
        seat_of(leaving)->instance = nullptr;
        if (++vacated_ * 2 <= seats_.size()) return;
        seats_.remove_if([](const seat& each) { return each.instance == nullptr; });
        vacated_ = 0;
    }

private:
    struct seat {
        std::uint64_t number;
        Instance* instance;
    };

    seat* seat_of(const Instance& wanted) { return std::ranges::lower_bound(seats_, wanted.number, {}, &seat::number); }

    buffer<seat> seats_;
    std::uint32_t vacated_ = 0;
};

template <class Event, class Field, class... Reads>
struct basic_route {
    using event = Event;
    using routed_field = Field;
    using keys = keying<types<Field>, types<Event>>;
    using key = typename keys::key;

    // A value that the field cannot hold would concern no event, in silence.
    std::string complaint(const auto& parameters) const {
        std::string found;
        for_each_value(parameters, [&](auto read, const auto& value) {
            if (found.empty() && !exactly_as<key>(value))
                found =
                    fmt::format("{} = {}, which no {} can equal", read.describe(), printed(value), describe(Field{}));
        });
        return found;
    }

    static void for_each_key(const auto& parameters, const auto& visit) {
        for_each_value(parameters, [&](auto, const auto& value) { visit(coded<key>{*exactly_as<key>(value)}); });
    }

    static bool differs(const auto& before, const auto& after) {
        return (!same_value(Reads::of(before), Reads::of(after)) || ...);
    }

private:
    // A parameter may be a list of values.
    static void for_each_value(const auto& parameters, const auto& visit) {
        const auto visit_each = [&]<class Value>(auto read, const Value& value) {
            if constexpr (std::ranges::range<Value> && !textual<Value> && !std::is_same_v<Value, key>) {
                for (const auto& each : value) visit(read, normalised(each));
            } else {
                visit(read, value);
            }
        };
        (visit_each(Reads{}, Reads::of(parameters)), ...);
    }
};

template <class Route, class Instance>
class router {
    using key = typename Route::key;

public:
    std::size_t bytes() const { return audiences_.bytes(); }

    void add(Instance& joining, block_pool& pool) {
        Route::for_each_key(joining.parameters,
                            [&](coded<key> value) { audiences_.find_or_insert(value).add(joining, pool); });
    }

    void remove(const Instance& leaving) {
        Route::for_each_key(leaving.parameters, [&](coded<key> value) {
            auto& seated = audiences_.find(value);
            if (audiences_.is_vacant(seated)) return;
            seated.remove(leaving);
            if (seated.empty()) audiences_.erase(seated);
        });
    }

    // As view_library asks.
    view_shelf* shelf_for(const char* event, const char* field_type, const void* value, const Instance& asking) {
        if (event != &type_token<typename Route::event> || field_type != &type_token<typename Route::routed_field>)
            return nullptr;
        auto& seated = audiences_.find({*static_cast<const key*>(value)});
        return seated.contains(asking) ? &seated : nullptr;
    }

    // If reading the field throws, that is an error, and the event concerns nobody.
    VIGIL_INLINE const audience<Instance>& concerned(const typename Route::event& event, const std::string& name,
                                                     engine_core& core) const {
        const audience<Instance>* found = &audiences_.vacant();
        core.guard(name, [&]() VIGIL_INLINED { found = &audiences_.find({keys_.of(event)}); });
        return *found;
    }

private:
    typename Route::keys keys_;
    key_table<key, audience<Instance>> audiences_;
};

}  // namespace vigil::detail
