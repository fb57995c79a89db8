#include <stdexcept>
#include <utility>
#include <vigil/live/job_queue.hpp>
#include <vigil/live/options.hpp>

namespace vigil::live::detail {

job_queue::job_queue(const pool_options& options, std::function<void()> after_each)
    : capacity_(checked_capacity(options.capacity, "capacity")), after_each_(std::move(after_each)) {
    constexpr std::size_t most_threads = 1'024;
    if (options.threads == 0 || options.threads > most_threads)
        throw std::invalid_argument{"vigil::live: threads must be from 1 to 1024"};
    for (std::size_t i = 0; i < options.threads; ++i)
        threads_.emplace_back([this](const std::stop_token& stop) { serve(stop); });
}

void job_queue::submit(std::function<void()> job) {
    std::unique_lock lock{mutex_};
    if (jobs_.size() >= capacity_) {
        lock.unlock();
        std::exchange(job, [] {})();
        lock.lock();
        if (!jobs_.empty()) return;  // after_each is sure to be called again
    }
    jobs_.push_back(std::move(job));
    ++unfinished_;
    has_jobs_.notify_one();
}

void job_queue::wait() {
    std::unique_lock lock{mutex_};
    is_idle_.wait(lock, [&] { return unfinished_ == 0; });
}

void job_queue::serve(const std::stop_token& stop) {
    std::unique_lock lock{mutex_};
    while (has_jobs_.wait(lock, stop, [&] { return !jobs_.empty(); })) {
        std::function<void()> job = std::move(jobs_.front());
        jobs_.pop_front();
        lock.unlock();
        std::exchange(job, nullptr)();
        after_each_();
        lock.lock();
        if (--unfinished_ == 0) is_idle_.notify_all();
    }
}

}  // namespace vigil::live::detail
