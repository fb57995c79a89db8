// error: this field is not one of this step's event type
#include "steps.hpp"

#ifdef MISUSE
const auto built = rule("r", a.where(a[field<&B::v>] > 1));
#else
const auto built = rule("r", a.where(a[field<&A::v>] > 1));
#endif
