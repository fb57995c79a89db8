// param<&P::member> names a parameter in a scenario's constraints and routes.
#pragma once

#include <string>
#include <vigil/condition/shortfall.hpp>

namespace vigil {
namespace detail {

template <auto Member>
struct parameter_read : leaf<parameter_read<Member>> {
    template <class Own>
    static constexpr inputs needs{.candidate = true};

    template <class Place, class Own>
    using misuses = types<misuse::parameter_in_rule<"param">>;

    static decltype(auto) of(const auto& parameters) { return field<Member>(parameters); }
    static auto eval(const auto& reading) { return read_field<field_t<Member>>(reading.tested.event); }
    static std::string describe() { return detail::describe(field<Member>); }
};

template <expression Condition>
struct constraint {
    Condition condition;

    // Empty if the parameters meet it.
    template <class Parameters>
    std::string complaint(const Parameters& given) const {
        const auto reading = reading_only<step_name<Parameters, "">>(given, dawn);
        return shortfall_of(condition, reading, /*in_words=*/true).reason;
    }
};

template <class Predicate>
struct worded_constraint {
    Predicate is_met;
    std::string sentence;

    std::string complaint(const auto& given) const { return std::invoke(is_met, given) ? std::string{} : sentence; }
};

}  // namespace detail

template <auto Member>
inline constexpr detail::parameter_read<Member> param{};

}  // namespace vigil
