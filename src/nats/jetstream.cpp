#include "jetstream.hpp"

#include <simdjson.h>

#include <algorithm>
#include <condition_variable>
#include <mutex>
#include <numeric>

namespace vigil::nats::detail {
namespace {

jsOptions waiting(milliseconds limit) {
    jsOptions options;
    jsOptions_Init(&options);
    options.Wait = limit.count();
    return options;
}

// As while servers start, or choose a leader.
bool is_passing(std::int64_t code) {
    constexpr std::int64_t stream_is_offline = 10118;
    return code == 0 || code == JSStreamNotFoundErr || code == stream_is_offline || code == JSClusterNotAvailErr ||
           code == JSClusterNotLeaderErr || code == JSClusterNoPeersErr || code == JSInsufficientResourcesErr;
}

}  // namespace

bool sleep_for(steady_clock::duration span, const std::stop_token& stop) {
    std::mutex mutex;
    std::unique_lock lock{mutex};
    std::condition_variable_any{}.wait_for(lock, stop, span, [] { return false; });
    return !stop.stop_requested();
}

answer answer::in(const message& reply) {
    thread_local simdjson::dom::parser parser;
    simdjson::dom::element root;
    if (parser.parse(reply.data().data(), reply.data().size()).get(root) != simdjson::SUCCESS)
        return {"the reply is not JetStream's"};
    const auto read = [&]<class T>(std::string_view pointer, T otherwise) {
        T value{};
        return root.at_pointer(pointer).get(value) == simdjson::SUCCESS ? value : otherwise;
    };
    return {std::string{read("/error/description", std::string_view{})}, read("/error/err_code", std::int64_t{}),
            read("/seq", read("/message/seq", std::uint64_t{})), read("/duplicate", false),
            std::string{read("/name", std::string_view{})}};
}

void jetstream::tries::failed(std::string_view why) {
    if (since(began_) >= owner_.link_.patience() && !owner_.stop_.stop_requested()) {
        throw cluster_error{failure::unreachable,
                            fmt::format("cannot {} on the NATS server at {}: {}", doing_, owner_.link_.servers(), why)};
    }
    if (!sleep_for(milliseconds{100}, owner_.stop_)) throw stopped{};
    limit_ = std::max(limit_, since(began_) / 4);
}

answer jetstream::ask(const message& request, milliseconds limit) const {
    natsMsg* reply = nullptr;
    const natsStatus status =
        link_.is_up() ? natsConnection_RequestMsg(&reply, link_.get(), request.get(), limit.count()) : NATS_TIMEOUT;
    return status == NATS_OK ? answer::in(message{reply}) : answer{link_.explain(status)};
}

answer jetstream::ask_until_answered(const message& request, std::string doing) const {
    for (tries attempt{*this, std::move(doing)};;) {
        answer given = ask(request, attempt.limit());
        if (given.problem.empty() || !is_passing(given.code)) return given;
        attempt.failed(given.problem);
    }
}

std::size_t jetstream::create_stream(const address& where, std::size_t replicas, bool keeps_only_latest) const {
    const std::size_t asked = replicas != 0 ? replicas : 3;
    const std::string config =
        fmt::format(R"({{"name":"{}","subjects":["{}"],"storage":"file","num_replicas":{},"max_msgs_per_subject":{}}})",
                    where.stream, where.subject, asked, keeps_only_latest ? 1 : -1);
    const std::string doing = "create the stream " + where.stream;
    const answer given = ask_until_answered({"$JS.API.STREAM.CREATE." + where.stream, config, {}}, doing);
    if (given.code == JSStreamReplicasNotSupportedErr && replicas == 0)
        return create_stream(where, 1, keeps_only_latest);
    if (given.problem.empty() || given.code == JSStreamNameExistErr) return asked;
    throw cluster_error{failure::server, fmt::format("cannot {}: {}", doing, given.problem)};
}

std::string jetstream::explain(natsStatus status, jsErrCode code) const {
    if (code == JSStreamNotFoundErr) return "there is no such stream";
    return code != 0 ? fmt::format("JetStream's error {}", static_cast<int>(code)) : link_.explain(status);
}

stream_bounds jetstream::bounds(const std::string& stream) const {
    for (tries attempt{*this, "look at the stream " + stream};;) {
        jsOptions options = waiting(attempt.limit());
        jsStreamInfo* found = nullptr;
        jsErrCode code{};
        const natsStatus status = js_GetStreamInfo(&found, link_.context(), stream.c_str(), &options, &code);
        const owned<jsStreamInfo, jsStreamInfo_Destroy> info{found};
        if (status != NATS_OK) {
            attempt.failed(explain(status, code));
        } else if (info->Cluster != nullptr && (info->Cluster->Leader == nullptr || *info->Cluster->Leader == '\0')) {
            attempt.failed("it has no leader");  // so a replica has answered, which may be behind
        } else {
            return {info->State.FirstSeq, info->State.LastSeq, info->State.Msgs};
        }
    }
}

message jetstream::fetch(const std::string& stream, std::uint64_t sequence, const std::string& subject) const {
    for (tries attempt{*this, "read the stream " + stream};;) {
        jsOptions options = waiting(attempt.limit());
        natsMsg* found = nullptr;
        jsErrCode code{};
        const natsStatus status =
            sequence != 0 ? js_GetMsg(&found, link_.context(), stream.c_str(), sequence, &options, &code)
                          : js_GetLastMsg(&found, link_.context(), stream.c_str(), subject.c_str(), &options, &code);
        if (status == NATS_OK || code == JSNoMessageFoundErr) return message{found};
        attempt.failed(explain(status, code));
    }
}

std::uint64_t jetstream::first_sequence(const address& where) const {
    const message request{
        "$JS.API.STREAM.MSG.GET." + where.stream, fmt::format(R"({{"next_by_subj":"{}"}})", where.subject), {}};
    return ask_until_answered(request, "read the stream " + where.stream).sequence;
}

std::vector<std::uint64_t> jetstream::store(std::span<const outgoing> messages) const {
    std::vector<std::uint64_t> sequences(messages.size());
    std::size_t left = messages.size();
    const auto follows_another = [&](std::size_t i) {
        return i != 0 && messages[i - 1].subject == messages[i].subject;
    };
    for (tries attempt{*this, "store a message"}; left != 0;) {
        subscription replies = link_.subscribe(link_.inbox().subject() + ".*");
        const std::string_view prefix = std::string_view{replies.subject()}.substr(0, replies.subject().size() - 1);
        const auto send = [&](std::size_t i) {
            link_.send(messages[i].subject, messages[i].payload, fmt::format("{}{}", prefix, i).c_str());
        };
        for (std::size_t i = 0; i < messages.size(); ++i) {
            if (sequences[i] == 0 && (!follows_another(i) || sequences[i - 1] != 0)) send(i);
        }
        for (milliseconds limit = attempt.limit(); left != 0;) {
            const message reply = replies.next(limit);
            const answer given = reply
                                     ? answer::in(reply)
                                     : answer{link_.explain(replies.was_unheard() ? NATS_NO_RESPONDERS : NATS_TIMEOUT)};
            if (given.sequence == 0) {
                attempt.failed(given.problem);
                break;
            }
            const auto i = parse_number<std::size_t>(reply.subject().substr(prefix.size())).value();
            if (std::exchange(sequences.at(i), given.sequence) != 0) continue;
            --left;
            attempt.made_progress();
            if (i + 1 < messages.size() && follows_another(i + 1)) send(i + 1);
        }
    }
    return sequences;
}

bool jetstream::remove(const std::string& stream, std::span<const std::uint64_t> sequences) const {
    constexpr std::size_t most_at_once = 64;
    if (sequences.empty()) return true;
    const std::string subject = "$JS.API.STREAM.MSG.DELETE." + stream;
    subscription replies = link_.inbox();
    for (std::size_t sent = 0, answered = 0; answered < sequences.size(); ++answered) {
        for (; sent < std::min(sequences.size(), answered + most_at_once); ++sent)
            link_.send(subject, fmt::format(R"({{"seq":{},"no_erase":true}})", sequences[sent]),
                       replies.subject().c_str());
        const message reply = replies.next(milliseconds{10'000});
        if (!reply || answer::in(reply).code == JSClusterNotAvailErr || stop_.stop_requested()) return false;
    }
    return true;
}

bool jetstream::remove_before(const std::string& stream, std::uint64_t sequence) const {
    const std::uint64_t first = std::max(bounds(stream).first, std::uint64_t{1});
    std::vector<std::uint64_t> sequences(sequence - std::min(first, sequence));
    std::iota(sequences.begin(), sequences.end(), first);
    return remove(stream, sequences);
}

}  // namespace vigil::nats::detail
