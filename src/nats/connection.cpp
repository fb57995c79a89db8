#include "connection.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <new>
#include <stdexcept>

namespace vigil::nats::detail {
namespace {

struct server_url {
    bool wants_tls;
    std::string_view login;
    std::string_view host;  // with its port
};

// The client would take a URL with no host for this machine. One that is refused is not quoted, since there is no
// telling which part of it is the password.
server_url split_url(std::string_view url, std::size_t index) {
    const bool wants_tls = url.starts_with("tls://");
    if (wants_tls || url.starts_with("nats://")) url.remove_prefix(url.find("//") + 2);
    const std::size_t at = url.rfind('@');
    const server_url parts{wants_tls, at == url.npos ? "" : url.substr(0, at), url.substr(at + 1)};

    const std::size_t colon = parts.host.ends_with(']') ? url.npos : parts.host.rfind(':');
    const std::string_view port = colon == url.npos ? "0" : parts.host.substr(colon + 1);
    if (parts.host.empty() || colon == 0 || parts.host.find_first_of(" /,") != url.npos || port.empty() ||
        port.size() > 5 || port.find_first_not_of("0123456789") != url.npos) {
        throw std::invalid_argument{fmt::format("servers[{}] is not of the form nats://host:port", index)};
    }
    return parts;
}

const char* or_null(const std::string& text) { return text.empty() ? nullptr : text.c_str(); }

void set_login(natsOptions* settings, const credentials& login) {
    if (!login.user.empty())
        insist(natsOptions_SetUserInfo(settings, login.user.c_str(), login.password.c_str()), "set the user");
    if (!login.token.empty()) insist(natsOptions_SetToken(settings, login.token.c_str()), "set the token");
    if (login.file.empty()) return;
    if (access(login.file.c_str(), R_OK) != 0)
        throw cluster_error{failure::login_refused, "cannot read the file that login.file names"};
    insist(natsOptions_SetUserCredentialsFromFiles(settings, login.file.c_str(), nullptr), "set the credentials");
}

void set_tls(natsOptions* settings, const tls_options& tls) {
    const auto require = [](natsStatus status, const std::string& files) {
        if (status != NATS_OK)
            throw cluster_error{failure::login_refused, fmt::format("cannot load {} for TLS", files)};
    };
    insist(natsOptions_SetSecure(settings, true), "turn TLS on");
    if (!tls.ca_file.empty())
        require(natsOptions_LoadCATrustedCertificates(settings, tls.ca_file.c_str()), tls.ca_file);
    if (!tls.certificate_file.empty() || !tls.key_file.empty()) {
        require(natsOptions_LoadCertificatesChain(settings, or_null(tls.certificate_file), or_null(tls.key_file)),
                fmt::format("the certificate \"{}\" with the key \"{}\"", tls.certificate_file, tls.key_file));
    }
}

// Errors that come unasked are read when a request fails, and the client's own handler would print them.
void set_reconnecting(natsOptions* settings) {
    for (const natsStatus status : {
             natsOptions_SetMaxReconnect(settings, -1),
             natsOptions_SetReconnectWait(settings, 200),
             natsOptions_SetTimeout(settings, 5'000),
             natsOptions_SetPingInterval(settings, 5'000),
             natsOptions_SetFailRequestsOnDisconnect(settings, true),
             natsOptions_SetIOBufSize(settings, 1 << 19),
             natsOptions_SetSendAsap(settings, true),
             natsOptions_SetErrorHandler(
                 settings, [](natsConnection*, natsSubscription*, natsStatus, void*) {}, nullptr),
         }) {
        insist(status, "set an option");
    }
}

}  // namespace

void insist(natsStatus status, std::string_view doing) {
    if (status == NATS_NO_MEMORY) throw std::bad_alloc{};
    if (status != NATS_OK)
        throw cluster_error{failure::server, fmt::format("cannot {}: {}", doing, natsStatus_GetText(status))};
}

message::message(const std::string& subject, std::string_view payload, const header_list& headers) {
    natsMsg* made = nullptr;
    insist(natsMsg_Create(&made, subject.c_str(), nullptr, payload.data(), static_cast<int>(payload.size())),
           "make a message");
    held_.reset(made);
    for (const auto& [name, value] : headers) insist(natsMsgHeader_Set(made, name, value.c_str()), "set a header");
}

std::string_view message::header(const char* name) const {
    const char* value = nullptr;
    return natsMsgHeader_Get(get(), name, &value) == NATS_OK ? value : "";
}

subscription::subscription(natsConnection* connection, std::string subject) : subject_(std::move(subject)) {
    natsSubscription* made = nullptr;
    insist(natsConnection_SubscribeSync(&made, connection, subject_.c_str()), "subscribe");
    held_.reset(made);
    insist(natsSubscription_SetPendingLimits(made, -1, -1), "subscribe");  // nothing comes that was not asked for
}

message subscription::next(milliseconds limit) {
    natsMsg* found = nullptr;
    const natsStatus status =
        natsSubscription_NextMsg(&found, held_.get(), std::max(limit.count(), milliseconds::rep{0}));
    was_unheard_ = status == NATS_NO_RESPONDERS;
    if (status != NATS_TIMEOUT && !was_unheard_) insist(status, "receive");
    return message{found};
}

connection::connection(const cluster_options& options)
    : secrets_{options.login.password, options.login.token}, patience_(options.patience) {
    if (options.servers.empty()) throw std::invalid_argument{"servers is empty: name at least one"};
    if (patience_ <= milliseconds::zero()) throw std::invalid_argument{"patience must be positive"};
    const tls_options& tls = options.tls;
    bool wants_tls = tls.required || !tls.ca_file.empty() || !tls.certificate_file.empty() || !tls.key_file.empty();
    std::vector<const char*> urls;
    for (const std::string& url : options.servers) {
        const server_url parts = split_url(url, urls.size());
        wants_tls = wants_tls || parts.wants_tls;
        secrets_.emplace_back(parts.login.substr(parts.login.find(':') + 1));
        (servers_ += urls.empty() ? "" : ", ") += parts.host;
        urls.push_back(url.c_str());
    }

    natsOptions* raw_settings = nullptr;
    insist(natsOptions_Create(&raw_settings), "start the NATS client");
    const owned<natsOptions, natsOptions_Destroy> settings{raw_settings};
    insist(natsOptions_SetServers(raw_settings, urls.data(), static_cast<int>(urls.size())), "set the servers");
    set_login(raw_settings, options.login);
    if (wants_tls) set_tls(raw_settings, tls);
    set_reconnecting(raw_settings);

    natsConnection* made = nullptr;
    const natsStatus status = natsConnection_Connect(&made, raw_settings);
    held_.reset(made);
    if (status == NATS_CONNECTION_AUTH_FAILED)
        throw cluster_error{failure::login_refused, fmt::format("the NATS server at {} refused the log-in", servers_)};
    if (status != NATS_OK) {
        const bool is_tls = status == NATS_SSL_ERROR || status == NATS_SECURE_CONNECTION_WANTED ||
                            status == NATS_SECURE_CONNECTION_REQUIRED;
        const std::string why = is_tls ? nats_GetLastError(nullptr) : natsStatus_GetText(status);
        throw cluster_error{is_tls ? failure::login_refused : failure::unreachable,
                            fmt::format("cannot connect to a NATS server at {}: {}", servers_, without_secrets(why))};
    }

    constexpr std::int64_t for_headers = 1024;
    constexpr std::int64_t least = 8 * for_headers;
    constexpr std::int64_t most = std::int64_t{4} << 20U;  // an entry has 22 bits for its size
    const std::int64_t payload = natsConnection_GetMaxPayload(made);
    if (payload < least)
        throw cluster_error{failure::server, fmt::format("max_payload is {}, and must be {} or more", payload, least)};
    room_ = static_cast<std::size_t>(std::min(payload, most) - for_headers);

    jsCtx* context = nullptr;
    insist(natsConnection_JetStream(&context, made, nullptr), "start JetStream's client");
    context_.reset(context);
}

subscription connection::inbox() const {
    natsInbox* name = nullptr;
    insist(natsInbox_Create(&name), "make an inbox");
    const owned<natsInbox, natsInbox_Destroy> held{name};
    return subscribe(name);
}

void connection::send(const std::string& subject, std::string_view payload, const char* reply) const {
    if (!is_up()) return;  // or the client would keep it, and send it when it is stale
    const int size = static_cast<int>(payload.size());
    if (reply == nullptr) {
        natsConnection_Publish(get(), subject.c_str(), payload.data(), size);
    } else {
        natsConnection_PublishRequest(get(), subject.c_str(), reply, payload.data(), size);
    }
}

void connection::require_open() const {
    if (!natsConnection_IsClosed(get())) return;
    const char* text = nullptr;
    const natsStatus last = natsConnection_GetLastError(get(), &text);
    throw cluster_error{last == NATS_CONNECTION_AUTH_FAILED ? failure::login_refused : failure::server,
                        fmt::format("the NATS server at {} has closed the connection for good: {}", servers_,
                                    natsStatus_GetText(last))};
}

std::string connection::explain(natsStatus status) const {
    require_open();
    const char* text = nullptr;
    const natsStatus last = natsConnection_GetLastError(get(), &text);
    if (!is_up()) return "no server is connected";
    if (last == NATS_NOT_PERMITTED) return without_secrets(text);
    return status == NATS_NO_RESPONDERS ? "no server has the stream, or JetStream is off" : natsStatus_GetText(status);
}

std::string connection::without_secrets(std::string text) const {
    for (const std::string& secret : secrets_) {
        for (std::size_t at = 0; !secret.empty() && (at = text.find(secret, at)) != text.npos; ++at)
            text.replace(at, secret.size(), 1, '*');
    }
    return text;
}

}  // namespace vigil::nats::detail
