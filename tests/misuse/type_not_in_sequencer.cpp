// error: this sequencer does not list the event's type
#include <vigil/live/sequencer.hpp>

#include "steps.hpp"

#ifdef MISUSE
using feeds = vigil::live::sequencer<A>;
#else
using feeds = vigil::live::sequencer<A, B>;
#endif

void fill(feeds::source& feed) { feed.push(B{}); }
