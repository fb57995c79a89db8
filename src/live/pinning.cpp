#include <vigil/live/pinning.hpp>

#include <fmt/format.h>

#include <cerrno>
#include <cstddef>
#include <system_error>

#ifdef __linux__
#include <sched.h>
#endif

namespace vigil::live {

std::vector<int> allowed_cores() {
    std::vector<int> cores;
#ifdef __linux__
    cpu_set_t allowed{};
    if (sched_getaffinity(0, sizeof(allowed), &allowed) != 0) {
        throw std::system_error{errno, std::generic_category(), "vigil::live: cannot list this thread's cores"};
    }
    for (std::size_t core = 0; core < CPU_SETSIZE; ++core) {
        if (CPU_ISSET(core, &allowed)) cores.push_back(static_cast<int>(core));
    }
#endif
    return cores;
}

void pin_this_thread(int core) {
    int cause = ENOTSUP;
#ifdef __linux__
    cpu_set_t chosen{};  // a core out of range leaves it empty, which the system refuses
    CPU_SET(static_cast<std::size_t>(core), &chosen);
    if (sched_setaffinity(0, sizeof(chosen), &chosen) == 0) return;
    cause = errno;
#endif
    throw std::system_error{cause, std::generic_category(),
                            fmt::format("vigil::live: cannot pin a thread to core {}", core)};
}

}  // namespace vigil::live
