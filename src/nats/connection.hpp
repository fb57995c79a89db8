// The client library's connection, messages and subscriptions, as values that clean up after themselves.
#pragma once

#include <nats/nats.h>

#include <chrono>
#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>
#include <vigil/core/parse_number.hpp>
#include <vigil/nats/options.hpp>

namespace vigil::nats::detail {

using std::chrono::milliseconds;
using std::chrono::steady_clock;
using vigil::detail::parse_number;

// Limits are compared with this, since one such as milliseconds::max() cannot be added to a time.
inline milliseconds since(steady_clock::time_point began) {
    return std::chrono::duration_cast<milliseconds>(steady_clock::now() - began);
}

template <class T, void (*Destroy)(T*)>
struct destroyer {
    void operator()(T* held) const { Destroy(held); }
};
template <class T, void (*Destroy)(T*)>
using owned = std::unique_ptr<T, destroyer<T, Destroy>>;

using header_list = std::vector<std::pair<const char*, std::string>>;

// Throws std::bad_alloc or cluster_error, for calls that fail only if something is badly wrong.
void insist(natsStatus status, std::string_view doing);

class message {
public:
    explicit message(natsMsg* held = nullptr) : held_(held) {}
    message(const std::string& subject, std::string_view payload, const header_list& headers);

    explicit operator bool() const { return held_ != nullptr; }
    natsMsg* get() const { return held_.get(); }

    std::string_view data() const {
        return {natsMsg_GetData(get()), static_cast<std::size_t>(natsMsg_GetDataLength(get()))};
    }
    std::string_view subject() const { return natsMsg_GetSubject(get()); }
    std::string_view header(const char* name) const;  // empty if it has none

private:
    owned<natsMsg, natsMsg_Destroy> held_;
};

class subscription {
public:
    subscription(natsConnection* connection, std::string subject);

    const std::string& subject() const { return subject_; }

    // An empty one if none comes in time, or if the server says that nobody heard a request.
    message next(milliseconds limit);
    bool was_unheard() const { return was_unheard_; }

private:
    std::string subject_;
    owned<natsSubscription, natsSubscription_Destroy> held_;
    bool was_unheard_ = false;
};

// It reconnects for ever, and any thread may use it.
class connection {
public:
    explicit connection(const cluster_options& options);

    natsConnection* get() const { return held_.get(); }
    jsCtx* context() const { return context_.get(); }
    const std::string& servers() const { return servers_; }  // fit to print
    milliseconds patience() const { return patience_; }

    bool is_up() const { return natsConnection_Status(get()) == NATS_CONN_STATUS_CONNECTED; }

    // The most that a message may hold, with room left for its headers.
    std::size_t room() const { return room_; }

    subscription subscribe(std::string subject) const { return {get(), std::move(subject)}; }
    subscription inbox() const;

    // At most once. A null `reply` asks for none.
    void send(const std::string& subject, std::string_view payload, const char* reply = nullptr) const;

    // Throws if the client has given the connection up.
    void require_open() const;

    // Why a request may have gone unanswered.
    std::string explain(natsStatus status) const;

private:
    std::string without_secrets(std::string text) const;

    std::string servers_;
    std::vector<std::string> secrets_;
    milliseconds patience_;
    std::size_t room_ = 0;
    owned<natsConnection, natsConnection_Destroy> held_;
    owned<jsCtx, jsCtx_Destroy> context_;
};

}  // namespace vigil::nats::detail
