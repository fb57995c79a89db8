// end_of(v) completes when a batch that holds events closes. The match reads that batch.
#pragma once

#include <vigil/pattern/event.hpp>
#include <vigil/view/view.hpp>

namespace vigil {
namespace detail {

// `Count` is the batch's count(), which is what makes the rule keep the view.
template <reads_view Count>
struct end_of_pattern : pattern_base<end_of_pattern<Count>> {
    using watched_reads = types<Count>;
    using state = nothing<>;

    template <class Place>
    using overhears = types<instant>;

    static constexpr bool can_open = true;
    static constexpr bool watches_views = true;
    static constexpr std::string_view spelling = "end_of";
    static constexpr bool watches_only_closes = true;
    static constexpr bool opens_on_turning = false;

    Count size;

    constexpr explicit end_of_pattern(Count given) : size(std::move(given)) {}

    constexpr auto expressions() const { return hana::make_basic_tuple(size); }

    std::string describe() const { return fmt::format("end_of({})", size.view.describe()); }

    static outcome on_start(state&, const auto&) { return outcome::waiting(); }

    template <class Input, class Context>
    VIGIL_INLINE outcome on_input(state&, const Input&, const Context& cx) const {
        if (!is_instant<Input> || !cx.host.views().closes_for(size.view, cx.host.key())) return outcome::waiting();
        cx.host.show_closed_batches();
        return outcome::completion().binding(Context::opening);
    }

    static void waits(const state&, auto& agenda, const auto& cx) { overhear<types<instant>>(agenda, cx); }
};

}  // namespace detail

template <class Window, class Key, bool Earlier, class... Steps>
[[nodiscard]] constexpr auto end_of(const detail::basic_view<Window, Key, Earlier, Steps...>& batch) {
    static_assert(detail::batched<Window>, "only a batch has an end: give the view batch(d).");
    return detail::end_of_pattern<decltype(batch.count())>{batch.count()};
}

}  // namespace vigil
