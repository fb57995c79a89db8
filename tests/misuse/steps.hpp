// The events and steps that the cases of misuse are written with.
#pragma once

#include <vigil/vigil.hpp>

using namespace vigil;
using namespace std::chrono_literals;

template <char Letter>
struct Event {
    timestamp time;
    int key;
    int v;
};
using A = Event<'A'>;
using B = Event<'B'>;
using C = Event<'C'>;

struct Halt {
    timestamp time;
};

inline constexpr auto a = event<A, "a">;
inline constexpr auto a2 = event<A, "a2">;
inline constexpr auto b = event<B, "b">;
inline constexpr auto c = event<C, "c">;
inline constexpr auto halt = event<Halt, "halt">;
inline constexpr auto key = field<&A::key, &B::key, &C::key>;
inline constexpr auto v = field<&A::v, &B::v, &C::v>;
