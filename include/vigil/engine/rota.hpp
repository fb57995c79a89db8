// Which of an engine's many runners are due, so that a deadline costs nothing for the rules that it does not concern.
//
// A rule's next deadline changes only when it takes an event or an instant. So each is remembered, and asked for again
// only after an event of a type that the rule hears. Other parts have handles and callers, and are asked every time.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <vector>
#include <vigil/engine/heap.hpp>
#include <vigil/engine/part.hpp>

namespace vigil::detail {

class rota {
public:
    // Asking each of this many is as quick.
    static constexpr std::size_t few = 8;

    // Event types go by their index among the engine's. Types that share a bit only cause needless asking.
    using type_set = std::uint64_t;
    static constexpr type_set bit_of(std::size_t type) { return type_set{1} << type % 63; }
    static constexpr type_set every_time = type_set{1} << 63U;

    // After which of `Events` a runner must be asked again.
    template <class Runner, class Events>
    static constexpr type_set stirring = []<class... Heard>(types<Heard...>*) {
        return is_kind<Runner, detector> ? (type_set{0} | ... | bit_of(index_in<Events, Heard>)) : every_time;
    }(static_cast<typename Runner::events*>(nullptr));

    void start_over(std::size_t runners) {
        members_.clear();
        audiences_.assign(1, {every_time, {}});
        first_leaf_ = std::bit_ceil(runners);
        soonest_.assign(2 * first_leaf_, never);
        doubt_all();
    }

    // In the order in which they are to see an instant.
    template <class Runner>
    void add(Runner& runner, type_set hears) {
        add({&runner, [](void* self) { return static_cast<Runner*>(self)->next_due(); },
             [](void* self, engine_core& core) { static_cast<Runner*>(self)->on_instant(core); }},
            hears);
    }

    VIGIL_INLINE void note_event(std::size_t type) { heard_ |= bit_of(type); }
    void doubt_all() { heard_ = ~type_set{0}; }

    [[gnu::noinline]] timestamp next_due() {
        for (const audience& each : audiences_) {
            if ((each.hears & heard_) == 0) continue;
            for (const std::size_t index : each.members) ask(index);
        }
        heard_ = every_time;
        return soonest_[1];
    }

    [[gnu::noinline]] void on_instant(engine_core& core) {
        if (heard_ != every_time) next_due();
        for (const std::size_t index : audiences_.front().members) record(index, dawn);
        for_each_node_where([&](std::size_t node) {
            if (soonest_[node] > core.now) return false;
            if (node < first_leaf_) return true;
            const std::size_t index = node - first_leaf_;
            members_[index].on_instant(members_[index].runner, core);
            ask(index);
            return false;
        });
    }

private:
    struct member {
        void* runner;
        timestamp (*next_due)(void*);
        void (*on_instant)(void*, engine_core&);
    };
    struct audience {
        type_set hears;
        std::vector<std::size_t> members;
    };

    [[gnu::noinline]] void add(member added, type_set hears) {
        audience_of(hears).members.push_back(members_.size());
        members_.push_back(added);
    }

    audience& audience_of(type_set hears) {
        for (audience& each : audiences_) {
            if (each.hears == hears) return each;
        }
        return audiences_.emplace_back(audience{hears, {}});
    }

    void ask(std::size_t index) { record(index, members_[index].next_due(members_[index].runner)); }

    void record(std::size_t index, timestamp due) {
        for (std::size_t node = first_leaf_ + index; node != 0 && soonest_[node] != due; node /= 2) {
            soonest_[node] = due;
            due = sooner(due, soonest_[node ^ 1U]);
        }
    }

    std::vector<member> members_;
    std::vector<audience> audiences_;
    std::vector<timestamp> soonest_;  // a tree, numbered from 1, with a leaf for each member
    std::size_t first_leaf_ = 0;
    type_set heard_ = 0;
};

}  // namespace vigil::detail
