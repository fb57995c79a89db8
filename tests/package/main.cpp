// What a project outside the checkout builds against vigil::vigil.
#include <vigil/vigil.hpp>

int main() { return vigil::timestamp{}.time_since_epoch() == vigil::duration::zero() ? 0 : 1; }
