// What a project outside the checkout builds against vigil::vigil.
#include <vigil/vigil.hpp>

int main() { return vigil::timestamp{}.time_since_epoch() == std::chrono::nanoseconds::zero() ? 0 : 1; }
