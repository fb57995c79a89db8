// error: a variant is pushed as the event that it holds
#include "steps.hpp"

#ifdef MISUSE
const auto built = event<std::variant<A, B>, "x">;
#else
const auto built = any_of(a, b);
#endif
