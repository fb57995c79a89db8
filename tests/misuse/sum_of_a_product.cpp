// error: take one field of a step
#include "steps.hpp"

#ifdef MISUSE
const auto built = sum(b[v] * b[v]);
#else
const auto built = sum(b[field<[](const B& x) { return x.v * x.v; }>]);
#endif
