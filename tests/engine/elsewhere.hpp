// A host whose rules come from more than one source file.
#pragma once

#include "support.hpp"

inline constexpr auto parity = vigil::field<[](const support::A& each) { return each.key % 2; }>;

struct service {
    support::journal log;
    vigil::any_engine<support::A, support::B> detector;
};

void add_rules_from_elsewhere(service& host);
