// What the operators that take a span of time have in common.
#pragma once

#include <string_view>
#include <vigil/pattern/context.hpp>

namespace vigil::detail {

template <class Self, class Span, pattern... Parts>
struct timed_base : pattern_base<Self, Parts...> {
    static constexpr bool has_timer = true;

    Span span;

    constexpr explicit timed_base(Span given, Parts... given_parts)
        : pattern_base<Self, Parts...>(std::move(given_parts)...), span(std::move(given)) {}

    constexpr auto expressions() const { return span.expressions(); }

    std::string describe() const {
        return fmt::format("{}({}{}{})", Self::spelling, span.describe(), sizeof...(Parts) != 0 ? ", " : "",
                           describe_each(this->parts));
    }

    template <class Place>
    using misuses = typename Span::template misuses<Place>;

    template <class Place>
    void validate(const validator& valid) const {
        span.validate(valid, Self::spelling);
    }
};

template <class Input>
bool has_come(timestamp deadline, const Input&, const auto& cx) {
    return is_instant<Input> && cx.now() >= deadline;
}

}  // namespace vigil::detail
