#include <vigil/nats/publisher.hpp>

#include <condition_variable>
#include <cstdio>
#include <exception>
#include <mutex>
#include <stdexcept>
#include <thread>
#include <utility>

#include "feed.hpp"

namespace vigil::nats {

// While one round of batches is on its way, the host gathers the next.
class publisher::sender {
public:
    std::shared_ptr<const detail::site> here;
    detail::jetstream server;
    detail::feed events;
    detail::core::fault_log faults;
    bool has_finished = false;
    bool knows_its_start = false;

    sender(const cluster& target, const publisher_options& options)
        : here(target.shared()),
          server(here->link),
          events(*here, server, options.number, options.batch),
          linger_(options.linger),
          thread_([this](const std::stop_token& stop) { send_rounds(stop); }) {}

    sender(const sender&) = delete;
    sender& operator=(const sender&) = delete;

    ~sender() {
        if (!is_unflushed_ || failure_was_thrown_) return;
        try {
            when_sent([&] { events.flush(); });
        } catch (const std::exception& problem) {
            fmt::print(stderr, "vigil: a publisher's last events may not be stored: {}\n", problem.what());
        }
    }

    // Gives the feed an input, once there is room.
    void gather(const auto& add) {
        std::unique_lock lock{mutex_};
        if (events.batches().is_full()) [[unlikely]]
            changed_.wait(lock, [&] { return !events.batches().is_full() || failure_; });
        require_working();
        is_unflushed_ = true;
        const bool had_news = events.batches().has_news();
        try {
            // A host that has not asked where to resume has new events, which no partition may take for repeats.
            if (!std::exchange(knows_its_start, true)) [[unlikely]]
                events.skip_ahead();
            add(events);
        } catch (const error& refused) {
            faults.add(error{refused});
        }
        if (!had_news || events.batches().is_full()) [[unlikely]]
            changed_.notify_all();
    }

    // Runs `work` on the host's thread, with no round under way.
    void when_sent(const auto& work) {
        std::unique_lock lock{mutex_};
        changed_.wait(lock, [&] { return !is_sending_; });
        require_working();
        try {
            work();
            is_unflushed_ = false;
        } catch (...) {
            failure_ = std::current_exception();
            require_working();
        }
    }

private:
    VIGIL_INLINE void require_working() {
        if (has_finished) [[unlikely]]
            throw std::logic_error{"this publisher has finished: make a new one to go on"};
        if (!failure_) [[likely]]
            return;
        failure_was_thrown_ = true;
        std::rethrow_exception(failure_);
    }

    void send_rounds(const std::stop_token& stop) {
        auto confirmed = detail::steady_clock::now();
        std::unique_lock lock{mutex_};
        while (changed_.wait(lock, stop, [&] { return events.batches().has_news() && !failure_; })) {
            changed_.wait_for(lock, stop, linger_, [&] { return events.batches().is_full(); });
            if (!events.batches().has_news() || failure_) continue;
            const std::vector<detail::outgoing> round = events.batches().take();
            is_sending_ = true;
            changed_.notify_all();
            lock.unlock();
            std::exception_ptr thrown;
            try {
                server.store(round);
                if (detail::steady_clock::now() - confirmed > std::chrono::seconds{1}) {
                    events.confirm();
                    confirmed = detail::steady_clock::now();
                }
            } catch (...) {
                thrown = std::current_exception();
            }
            lock.lock();
            failure_ = thrown;
            is_sending_ = false;
            changed_.notify_all();
        }
    }

    std::chrono::microseconds linger_;
    std::mutex mutex_;
    std::condition_variable_any changed_;
    bool is_sending_ = false;
    bool is_unflushed_ = false;
    std::exception_ptr failure_;
    bool failure_was_thrown_ = false;
    std::jthread thread_;
};

publisher::publisher(const cluster& target, const publisher_options& options) {
    detail::require_publisher(options.number);
    sender_ = std::make_unique<sender>(target, options);
}

publisher::publisher(publisher&&) noexcept = default;
publisher& publisher::operator=(publisher&&) noexcept = default;
publisher::~publisher() = default;

void publisher::push_one(const char* token, const void* event, timestamp time) {
    const std::optional<std::size_t> type = sender_->here->layout.type_with(token);
    sender_->gather([&](detail::feed& events) {
        ++events.position;
        type ? events.push(*type, event, time) : events.push_unheard(time);
    });
}

void publisher::load_one(const char* token, const void* event) {
    const std::optional<std::size_t> type = sender_->here->layout.type_with(token);
    sender_->gather([&](detail::feed& events) {
        ++events.position;
        type ? events.load(*type, event) : events.advance_to(events.now);
    });
}

void publisher::advance(timestamp time) {
    sender_->gather([&](detail::feed& events) { events.advance_to(time); });
    conclude();
}

void publisher::end_instances() {
    sender_->gather([](detail::feed& events) {
        ++events.position;
        events.end_instances();
    });
}

void publisher::conclude() {
    if (sender_->faults.needs_raising()) sender_->faults.raise_any();
}

void publisher::flush() {
    sender_->when_sent([&] { sender_->events.flush(); });
}

void publisher::finish() {
    sender_->when_sent([&] { sender_->events.finish(); });
    sender_->has_finished = true;
}

std::uint64_t publisher::position() const {
    sender_->knows_its_start = true;
    return sender_->events.position;
}

std::optional<timestamp> publisher::now() const { return detail::core::if_started(sender_->events.now); }

}  // namespace vigil::nats
