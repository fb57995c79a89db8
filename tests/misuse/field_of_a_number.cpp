// error: field<...> lists ways to read an event
#include "steps.hpp"

#ifdef MISUSE
const auto built = field<sizeof(A)>;
#else
const auto built = field<&A::v>;
#endif
