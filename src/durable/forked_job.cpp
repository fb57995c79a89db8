#include "forked_job.hpp"

#include <vigil/core/error.hpp>

#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <climits>
#include <csignal>
#include <new>
#include <system_error>

#ifdef __linux__
#include <sched.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#endif

namespace vigil::durable::detail {
namespace {

void leave_the_host([[maybe_unused]] pid_t parent, [[maybe_unused]] int kept, std::chrono::seconds patience) {
#ifdef __linux__
    ::prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (::getppid() != parent) ::_exit(1);

    // The engine's thread may be pinned to a core, and have a real-time priority there.
    const sched_param ordinary{};
    ::sched_setscheduler(0, SCHED_BATCH, &ordinary);
    cpu_set_t cores{};
    if (::sched_getaffinity(0, sizeof cores, &cores) == 0 && CPU_COUNT(&cores) == 1) {
        for (std::size_t core = 0; core < CPU_SETSIZE; ++core)
            CPU_ISSET(core, &cores) ? CPU_CLR(core, &cores) : CPU_SET(core, &cores);
        ::sched_setaffinity(0, sizeof cores, &cores);  // refused if there is no other
    }
#endif
#ifdef SYS_close_range
    constexpr int first = STDERR_FILENO + 1;
    if (kept > first) ::syscall(SYS_close_range, first, kept - 1, 0);
    ::syscall(SYS_close_range, std::max(first, kept + 1), UINT_MAX, 0);
#endif
    std::signal(SIGALRM, SIG_DFL);
    sigset_t alarm_only;
    sigemptyset(&alarm_only);
    sigaddset(&alarm_only, SIGALRM);
    ::pthread_sigmask(SIG_UNBLOCK, &alarm_only, nullptr);
    ::alarm(static_cast<unsigned>(std::clamp<std::int64_t>(patience.count(), 1, INT_MAX)));
}

}  // namespace

// In shared memory, since a host that reaps or ignores its children leaves us no exit status.
struct forked_job::verdict {
    bool succeeded = false;
    std::array<char, 1000> problem{};
};

forked_job::forked_job(const std::function<void()>& job, int kept, std::chrono::seconds patience)
    : verdict_(nullptr, [](verdict* mapped) { ::munmap(mapped, sizeof *mapped); }) {
    void* const shared = ::mmap(nullptr, sizeof(verdict), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    cause_ = shared == MAP_FAILED ? errno : 0;
    if (cause_ != 0) return;
    verdict_.reset(::new (shared) verdict);

    // None of the host's handlers may run in the child.
    sigset_t every;
    sigset_t before;
    sigfillset(&every);
    ::pthread_sigmask(SIG_SETMASK, &every, &before);
    const pid_t parent = ::getpid();
    child_ = ::fork();
    if (child_ == 0) {
        leave_the_host(parent, kept, patience);
        try {
            job();
            verdict_->succeeded = true;
        } catch (...) {
            vigil::detail::current_exception_text().copy(verdict_->problem.data(), verdict_->problem.size() - 1);
        }
        ::_exit(0);
    }
    cause_ = child_ < 0 ? errno : 0;
    ::pthread_sigmask(SIG_SETMASK, &before, nullptr);
}

forked_job::~forked_job() { static_cast<void>(has_ended(true)); }

bool forked_job::has_ended(bool waits) {
    while (child_ > 0) {
        const pid_t ended = ::waitpid(child_, nullptr, waits ? 0 : WNOHANG);
        if (ended == 0) return false;
        if (ended > 0 || errno != EINTR) child_ = -1;
    }
    return true;
}

std::optional<std::string> forked_job::failure() const {
    if (cause_ != 0) return "it could not be started: " + std::generic_category().message(cause_);
    if (verdict_->succeeded) return std::nullopt;
    return verdict_->problem[0] != '\0' ? verdict_->problem.data() : "it was killed, or took too long";
}

}  // namespace vigil::durable::detail
