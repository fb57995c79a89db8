// The engine's notion of time: nanoseconds since the Unix epoch, moved only by the host.
#pragma once

#include <chrono>

namespace vigil {

using duration = std::chrono::nanoseconds;
using timestamp = std::chrono::sys_time<duration>;

}  // namespace vigil
