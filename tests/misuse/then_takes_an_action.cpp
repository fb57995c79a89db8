// error: give actions, not callbacks
#include "steps.hpp"

struct like_publish_to : vigil::detail::action_base {};

#ifdef MISUSE
const auto built = rule("r", a).then(like_publish_to{});
#else
const auto built = rule("r", a).with_action(like_publish_to{});
#endif
