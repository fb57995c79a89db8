#include <vigil/live/worker.hpp>

#include <vigil/core/error.hpp>
#include <vigil/live/pinning.hpp>

#include <cstddef>
#include <cstdio>
#include <future>
#include <utility>

namespace vigil::live::detail {

void worker::start(std::optional<int> core, std::function<void()> body) {
    std::promise<void> settled;
    std::future<void> outcome = settled.get_future();
    thread_ = std::thread{[this, core, body = std::move(body), settled = std::move(settled)]() mutable {
        id_ = std::this_thread::get_id();
        try {
            if (core) pin_this_thread(*core);
        } catch (...) {
            return settled.set_exception(std::current_exception());
        }
        settled.set_value();
        body();
        id_ = std::thread::id{};  // another thread may be given it
    }};
    try {
        outcome.get();
    } catch (...) {
        wait_for_end();
        throw;
    }
}

bool worker::post(errand job) {
    constexpr std::size_t most_errands = 4096;
    {
        std::unique_lock lock{mutex_};
        errands_taken_.wait(lock, [&] { return errands_.size() < most_errands || is_this_thread(); });
        if (is_stopping()) return false;
        errands_.push_back(std::move(job));
    }
    call_attention();
    return true;
}

void worker::call_attention() {
    attention_.exchange(true, std::memory_order_acq_rel);
    bell.ring();
}

// Under the lock, so that every errand that was accepted is there when the worker sees the stop.
void worker::ask_to_stop() {
    {
        const std::lock_guard lock{mutex_};
        stopping_.store(true, std::memory_order_release);
    }
    call_attention();
}

void worker::wait_for_end() {
    std::call_once(joined_, [&] { thread_.join(); });
}

void worker::raise_any() {
    const std::lock_guard lock{mutex_};
    if (first_error_) std::rethrow_exception(std::exchange(first_error_, {}));
}

std::vector<worker::errand> worker::take_errands() {
    attention_.exchange(false, std::memory_order_acq_rel);
    const std::lock_guard lock{mutex_};
    errands_taken_.notify_all();
    return std::exchange(errands_, {});
}

// A runner may go on for weeks, so its host must not have to stop it to learn of an error.
void worker::keep_current_exception() {
    const auto now = std::chrono::steady_clock::now();
    if (!printed_at_ || now - *printed_at_ >= std::chrono::seconds{1}) {
        printed_at_ = now;
        std::fprintf(stderr, "vigil::live: %s\n", vigil::detail::current_exception_text().c_str());
    }
    const std::lock_guard lock{mutex_};
    if (!first_error_) first_error_ = std::current_exception();
}

}  // namespace vigil::live::detail
