// What a thread that serves queues shares with the threads that fill them: its bell, its errands and its end.
#pragma once

#include <vigil/live/waiting.hpp>

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <exception>
#include <functional>
#include <mutex>
#include <optional>
#include <thread>
#include <vector>

namespace vigil::live::detail {

class worker {
public:
    using errand = std::function<void()>;

    doorbell bell;

    // Throws if the thread cannot be pinned, and then `body` is not run.
    void start(std::optional<int> core, std::function<void()> body);
    bool is_this_thread() const { return std::this_thread::get_id() == id_.load(); }

    // For any thread. Waits while too many errands are pending, and returns false once the worker is stopping.
    bool post(errand job);
    void call_attention();
    void ask_to_stop();
    bool is_stopping() const { return stopping_.load(std::memory_order_acquire); }
    // For any thread but the worker's.
    void wait_for_end();
    // Throws the first error that was not handled, once.
    void raise_any();

    // For the worker's thread.
    bool needs_attention() const { return attention_.load(std::memory_order_acquire); }
    std::vector<errand> take_errands();

    // Runs `action`. What it throws is kept for raise_any(), and printed meanwhile.
    void attempt(const auto& action) {
        try {
            action();
        } catch (...) {
            keep_current_exception();
        }
    }

private:
    [[gnu::cold]] void keep_current_exception();

    alignas(apart) std::atomic<bool> stopping_{false};
    std::atomic<bool> attention_{false};
    std::atomic<std::thread::id> id_;

    alignas(apart) std::mutex mutex_;
    std::condition_variable errands_taken_;
    std::vector<errand> errands_;
    std::exception_ptr first_error_;
    std::optional<std::chrono::steady_clock::time_point> printed_at_;

    std::once_flag joined_;
    std::thread thread_;
};

}  // namespace vigil::live::detail
