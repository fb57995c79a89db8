// Threads that take jobs from one bounded queue. The jobs are long, so a lock costs them nothing.
#pragma once

#include <condition_variable>
#include <cstddef>
#include <deque>
#include <functional>
#include <mutex>
#include <stop_token>
#include <thread>
#include <vector>

namespace vigil::live {

struct pool_options {
    std::size_t threads = 1;
    // The most jobs that wait for a thread.
    std::size_t capacity = 4'096;
};

namespace detail {

class job_queue {
public:
    // Neither a job nor `after_each`, which a thread calls when it has done one, may throw.
    job_queue(const pool_options& options, std::function<void()> after_each);
    job_queue(const job_queue&) = delete;
    job_queue& operator=(const job_queue&) = delete;
    ~job_queue() { wait(); }

    // If the queue is full the caller does the job itself. Waiting for room could be waiting for itself.
    void submit(std::function<void()> job);
    void wait();

private:
    void serve(const std::stop_token& stop);

    std::size_t capacity_;
    std::function<void()> after_each_;
    std::mutex mutex_;
    std::condition_variable_any has_jobs_;
    std::condition_variable is_idle_;
    std::deque<std::function<void()>> jobs_;
    std::size_t unfinished_ = 0;
    std::vector<std::jthread> threads_;  // last, so that they stop first
};

}  // namespace detail
}  // namespace vigil::live
