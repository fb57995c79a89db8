// How a thread waits for another.
#pragma once

#include <vigil/live/queue.hpp>

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <mutex>

namespace vigil::live {

enum class waiting {
    sleep,  // gives the core away, and takes some microseconds to wake
    spin,   // keeps a core to itself
};

namespace detail {

inline void relax() {
#if defined(__x86_64__) || defined(__i386__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    asm volatile("yield");
#endif
}

// Any number of threads may ring, and wait. Ringing takes a lock only to wake a sleeper.
class doorbell {
public:
    // Call it after making what a waiter asks for true. Of two threads that ring, the second sees all that the first
    // did before.
    void ring() {
        if (sleepers_.fetch_add(0, std::memory_order_acq_rel) != 0) [[unlikely]]
            wake();
    }

    // Returns whether `ready()` came true within `longest`. It may be called under the bell's lock.
    bool wait(waiting how, std::chrono::nanoseconds longest, const auto& ready) {
        if (spin_for(ready)) return true;
        const auto until = std::chrono::steady_clock::now() + longest;
        if (how == waiting::sleep) return sleep_until(until, ready);
        while (std::chrono::steady_clock::now() < until) {
            if (spin_for(ready)) return true;
        }
        return false;
    }

    void wait(waiting how, const auto& ready) {
        while (!wait(how, std::chrono::hours{1}, ready)) {
        }
    }

private:
    // For about as long as it takes to fall asleep and be woken.
    static bool spin_for(const auto& ready) {
        constexpr int turns = 200;
        for (int turn = 0; turn < turns; ++turn) {
            if (ready()) return true;
            relax();
        }
        return false;
    }

    bool sleep_until(std::chrono::steady_clock::time_point until, const auto& ready) {
        std::unique_lock lock{mutex_};
        return woken_.wait_until(lock, until, [&] {
            sleepers_.exchange(1, std::memory_order_acq_rel);
            return ready();
        });
    }

    // Clearing the flag spares those who ring next the lock, while the sleepers get up.
    [[gnu::noinline]] void wake() {
        {
            const std::lock_guard lock{mutex_};
            sleepers_.exchange(0, std::memory_order_acq_rel);
        }
        woken_.notify_all();
    }

    alignas(apart) std::atomic<unsigned> sleepers_{0};  // not 0 if a thread may be asleep
    std::mutex mutex_;
    std::condition_variable woken_;
};

}  // namespace detail
}  // namespace vigil::live
