// error: declare it as durable::any_engine
#include <vigil/durable.hpp>

#ifdef MISUSE
using host = vigil::any_engine<>;
#else
using host = vigil::durable::any_engine<>;
#endif

vigil::durable::snapshot take(const host& detector) { return vigil::durable::save(detector); }
