// Looks into an aggregate that does not name its members, by asking which of them a stand-in could initialise.
#pragma once

#include <cstddef>

namespace vigil::detail {

struct any_type {
    template <class>
    static constexpr bool passes = true;
};

// Initialises a member whose type passes the test, even one with no default constructor. It cannot be copied, or a
// std::any would take it. The number lets a pack of them be written.
template <class Test = any_type, std::size_t = 0>
struct member_probe {
    member_probe() = default;
    member_probe(const member_probe&) = delete;

    template <class Member>
        requires(Test::template passes<Member>)
    operator Member() const;
};

}  // namespace vigil::detail
