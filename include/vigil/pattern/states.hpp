// The states of an operator's parts, of which only some are live at a time.
#pragma once

#include <concepts>
#include <cstdint>
#include <type_traits>
#include <vigil/pattern/event.hpp>

namespace vigil::detail {

template <class... States>
class part_states {
    static_assert(sizeof...(States) <= 64, "an operator takes at most 64 parts: nest the rest in another.");

    template <std::size_t I, class State>
    struct cell {
        [[no_unique_address]] State state;
    };
    template <std::size_t... Is>
    struct cells : cell<Is, States>... {};
    template <std::size_t... Is>
    static cells<Is...> cells_for(std::index_sequence<Is...>);

    template <std::size_t I, class State>
    static State& pick(cell<I, State>& found) {
        return found.state;
    }
    template <std::size_t I, class State>
    static const State& pick(const cell<I, State>& found) {
        return found.state;
    }

public:
    template <std::size_t I>
    auto& get() {
        return pick<I>(states_);
    }
    template <std::size_t I>
    const auto& get() const {
        return pick<I>(states_);
    }

    bool any_live() const { return live_ != 0; }
    bool is_live(std::size_t part) const { return (live_ >> part & 1U) != 0; }
    bool any_live_after(std::size_t part) const { return live_ >> part >> 1U != 0; }
    bool only_live(std::size_t part) const { return live_ == bit(part); }

    void set_live(std::size_t part) { live_ |= bit(part); }
    void end(std::size_t part) { live_ &= static_cast<mask>(~bit(part)); }
    void end_before(std::size_t part) { live_ &= static_cast<mask>(~(bit(part) - 1U)); }
    void end_from(std::size_t part) { live_ &= static_cast<mask>(bit(part) - 1U); }

    // Calls `visit.template operator()<I>()` for each live part, from left to right.
    VIGIL_INLINE void for_each_live(auto&& visit) const {
        for_each_index<sizeof...(States)>([&]<std::size_t I>() VIGIL_INLINED {
            if (is_live(I)) visit.template operator()<I>();
        });
    }

    void persist(auto& archive) {
        archive(live_);
        for_each_live([&]<std::size_t I> { archive(get<I>()); });
    }

    bool operator==(const part_states& other) const
        requires(std::equality_comparable<States> && ...)
    {
        bool equal = live_ == other.live_;
        for_each_live([&]<std::size_t I> { equal = equal && get<I>() == other.template get<I>(); });
        return equal;
    }

private:
    // Not a byte: a store through a char type would force everything else to be loaded again.
    using mask = std::conditional_t<(sizeof...(States) <= 32), std::uint32_t, std::uint64_t>;

    static constexpr mask bit(std::size_t part) { return mask{1} << part; }

    decltype(cells_for(std::index_sequence_for<States...>{})) states_;
    mask live_ = 0;
};

// A pattern's state, with the frame that keeps its names from the outside until it completes.
template <pattern Pattern, class Frame = frame<typename Pattern::binds>>
struct enclosed {
    Frame bound;
    [[no_unique_address]] state_of<Pattern> state;

    bool operator==(const enclosed&) const = default;
};

// The same for a round or a branch, whose names are committed on the very input that completes it.
template <pattern Pattern>
using enclosed_part = enclosed<Pattern, frame_without<typename Pattern::binds, typename Pattern::closing_name>>;

}  // namespace vigil::detail
