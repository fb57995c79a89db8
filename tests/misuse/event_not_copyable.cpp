// error: an attempt keeps a copy of its events
#include "steps.hpp"

struct Note {
#ifdef MISUSE
    std::unique_ptr<int> text;
#else
    std::shared_ptr<int> text;
#endif
};

const auto built = rule("r", event<Note, "note">);
