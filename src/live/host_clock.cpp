#include <vigil/live/host_clock.hpp>

#include <ctime>

namespace vigil::live {
namespace {

class machine_clock final : public host_clock {
public:
    instant steady() const override {
#ifdef CLOCK_BOOTTIME
        // Linux's steady_clock stops while the machine is suspended, which would look like a step of the system clock.
        timespec now{};
        clock_gettime(CLOCK_BOOTTIME, &now);
        return instant{std::chrono::seconds{now.tv_sec} + std::chrono::nanoseconds { now.tv_nsec }};
#else
        return std::chrono::steady_clock::now();
#endif
    }

    timestamp system() const override { return std::chrono::system_clock::now(); }
};

}  // namespace

const host_clock& host_clock::real() {
    static const machine_clock clock;
    return clock;
}

}  // namespace vigil::live
