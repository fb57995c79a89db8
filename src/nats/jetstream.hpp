// Requests to JetStream, each tried again until it is answered, the patience runs out, or the caller is told to stop.
#pragma once

#include <cstdint>
#include <span>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "connection.hpp"
#include "names.hpp"

namespace vigil::nats::detail {

// Thrown through whatever was waiting when its thread was told to stop.
struct stopped : std::exception {};

// Returns false if it was told to stop meanwhile.
bool sleep_for(steady_clock::duration span, const std::stop_token& stop);

// What any reply of the server's has to say. There is a problem if no reply came.
struct answer {
    std::string problem{};
    std::int64_t code = 0;
    std::uint64_t sequence = 0;
    bool is_duplicate = false;
    std::string name{};

    static answer in(const message& reply);
};

struct stream_bounds {
    std::uint64_t first = 0;
    std::uint64_t last = 0;
    std::uint64_t messages = 0;
};

struct outgoing {
    std::string subject;
    std::string payload;
};

class jetstream {
public:
    // The tries at one request. Each waits longer for its reply than the last.
    class tries {
    public:
        tries(const jetstream& owner, std::string doing) : owner_(owner), doing_(std::move(doing)) {}

        milliseconds limit() const { return limit_; }

        void made_progress() { began_ = steady_clock::now(); }

        // Pauses before the next, or throws `stopped` or cluster_error.
        void failed(std::string_view why);

    private:
        const jetstream& owner_;
        std::string doing_;
        steady_clock::time_point began_ = steady_clock::now();
        milliseconds limit_{1'000};
    };

    explicit jetstream(const connection& link, std::stop_token stop = {}) : link_(link), stop_(std::move(stop)) {}

    const connection& link() const { return link_; }

    void require_running() const {
        if (stop_.stop_requested()) throw stopped{};
    }

    // One try.
    answer ask(const message& request, milliseconds limit) const;
    answer ask_until_answered(const message& request, std::string doing) const;

    // One that exists is left as it is. Returns the replicas that were asked for, or those chosen for 0.
    std::size_t create_stream(const address& where, std::size_t replicas, bool keeps_only_latest = false) const;
    stream_bounds bounds(const std::string& stream) const;

    // Empty if there is none.
    message last(const address& where) const { return fetch(where.stream, 0, where.subject); }
    message at(const std::string& stream, std::uint64_t sequence) const { return fetch(stream, sequence, {}); }
    std::uint64_t first_sequence(const address& where) const;  // 0 if there is none

    // Each is stored at least once. Those for one subject must be side by side, and are stored in order: the next is
    // sent only when the last is acknowledged, so a failing leader cannot leave a hole. Returns their sequences.
    std::vector<std::uint64_t> store(std::span<const outgoing> messages) const;

    // Returns false if the server would not do it all just now. A purge would be quicker, but a 2.9 server that replays
    // one when it restarts drops all that the stream then held.
    bool remove(const std::string& stream, std::span<const std::uint64_t> sequences) const;
    bool remove_before(const std::string& stream, std::uint64_t sequence) const;

private:
    message fetch(const std::string& stream, std::uint64_t sequence, const std::string& subject) const;
    std::string explain(natsStatus status, jsErrCode code) const;

    const connection& link_;
    std::stop_token stop_;
};

}  // namespace vigil::nats::detail
