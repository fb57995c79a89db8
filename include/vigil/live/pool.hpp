// pool<Result>: threads for work that is too heavy for a callback. Each result comes back as an event.
#pragma once

#include <atomic>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <functional>
#include <future>
#include <map>
#include <memory>
#include <mutex>
#include <utility>
#include <vigil/live/job_queue.hpp>

namespace vigil::live {

// `Result` is an event, or a std::variant of events. Any thread may call submit.
template <std::copy_constructible Result>
class pool {
public:
    // While it lasts, results go to a runner. Its end waits for the jobs that are under way.
    class [[nodiscard]] connection {
    public:
        connection(const connection&) = delete;
        connection& operator=(const connection&) = delete;
        ~connection() {
            owner_->wait();
            owner_->set_outlet(nullptr);
        }

    private:
        friend pool;

        explicit connection(pool& owner) : owner_(&owner) {}

        pool* owner_;
    };

    explicit pool(const pool_options& options = {}) : jobs_(options, [this] { forward(); }) {}

    // The job runs beside the engine, so it must own what it reads: give it m.to_owned(), not m.
    template <std::invocable Job>
    void submit(Job job) {
        jobs_.submit(
            [this, number = submitted_++, task = std::make_shared<std::packaged_task<Result()>>(std::move(job))] {
                (*task)();
                const std::lock_guard lock{results_mutex_};
                results_.emplace(number, task->get_future());
            });
    }

    // The runner takes each result as of now, and journals it. What a job throws is an error of the runner's.
    template <class Runner>
    connection deliver_to(Runner& runner) {
        set_outlet([&runner](const outcome& done) {
            try {
                return runner.inject(done.get());
            } catch (...) {
                return runner.post([thrown = std::current_exception()] { std::rethrow_exception(thrown); });
            }
        });
        forward();
        return connection{*this};
    }

    // Gives an engine or a sequencer the results that are ready, as of now, and returns how many. It throws what a job
    // did, and then the later results wait for the next call. So do all, while an engine has no time.
    template <class Target>
    std::size_t hand_over(Target& target) {
        constexpr bool injects = requires(const Result& result) { target.inject(result); };
        if constexpr (!injects) {
            if (!target.now()) return 0;
        }
        std::size_t count = 0;
        for (std::size_t left = ready(); left > 0; --left, ++count) {
            const auto oldest = take_oldest();
            if (oldest.empty()) break;
            if constexpr (injects) {
                target.inject(oldest.mapped().get());
            } else {
                target.push(oldest.mapped().get(), *target.now());
            }
        }
        return count;
    }

    // Hands over the results of all jobs, and of those that they lead to, in the order in which they were submitted.
    void finish(auto& target) {
        do {
            if constexpr (requires { target.flush(); }) target.flush();
            wait();
        } while (hand_over(target) != 0);
    }

    // Returns once no job is waiting or running.
    void wait() { jobs_.wait(); }

    // The results that nobody has taken.
    [[nodiscard]] std::size_t ready() const {
        const std::lock_guard lock{results_mutex_};
        return results_.size();
    }

private:
    using outcome = std::shared_future<Result>;
    using outcomes = std::map<std::uint64_t, outcome>;

    typename outcomes::node_type take_oldest() {
        const std::lock_guard lock{results_mutex_};
        return results_.empty() ? typename outcomes::node_type{} : results_.extract(results_.begin());
    }

    void set_outlet(std::function<bool(const outcome&)> outlet) {
        const std::lock_guard lock{outlet_mutex_};
        outlet_ = std::move(outlet);
    }

    // A result that a stopped runner refuses stays here.
    void forward() {
        const std::lock_guard lock{outlet_mutex_};
        while (outlet_) {
            auto oldest = take_oldest();
            if (oldest.empty()) return;
            if (outlet_(oldest.mapped())) continue;
            const std::lock_guard results_lock{results_mutex_};
            results_.insert(std::move(oldest));
            return;
        }
    }

    std::atomic<std::uint64_t> submitted_{0};
    mutable std::mutex results_mutex_;
    outcomes results_;
    std::mutex outlet_mutex_;
    std::function<bool(const outcome&)> outlet_;
    detail::job_queue jobs_;  // last, so that the jobs end first
};

}  // namespace vigil::live
