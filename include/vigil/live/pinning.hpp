// Keeping a thread on one core.
#pragma once

#include <vector>

namespace vigil::live {

// The cores that the calling thread may run on. Empty on systems other than Linux.
[[nodiscard]] std::vector<int> allowed_cores();

// Throws a std::system_error that names the core if the system refuses, as any other than Linux does.
void pin_this_thread(int core);

}  // namespace vigil::live
