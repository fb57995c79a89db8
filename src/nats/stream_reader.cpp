#include "stream_reader.hpp"

#include <algorithm>

namespace vigil::nats::detail {
namespace {

constexpr std::size_t bytes_per_pull = std::size_t{1} << 20U;
constexpr std::size_t most_per_pull = 256;
constexpr std::size_t pulls_ahead = 4;     // so that the server never waits for the next
constexpr milliseconds pull_lasts{1'000};  // then the server says so, which shows that the consumer lives
constexpr milliseconds longest_silence = 3 * pull_lasts;
constexpr std::chrono::nanoseconds consumer_lingers = std::chrono::seconds{30};

}  // namespace

void stream_reader::make_consumer() {
    const std::string config =
        fmt::format(R"({{"stream_name":"{}","config":{{"deliver_policy":"by_start_sequence","opt_start_seq":{},)"
                    R"("ack_policy":"none","inactive_threshold":{},"num_replicas":1,"mem_storage":true}}}})",
                    stream_, received_ + 1, consumer_lingers.count());
    const answer given =
        server_.ask_until_answered({"$JS.API.CONSUMER.CREATE." + stream_, config, {}}, "read the stream " + stream_);
    if (!given.problem.empty())
        throw cluster_error{failure::server, fmt::format("cannot read the stream {}: {}", stream_, given.problem)};
    consumer_ = given.name;
    inbox_ = server_.link().inbox();
    deliveries_ = awaited_ = 0;
}

void stream_reader::drop_consumer() {
    if (inbox_) server_.link().send(fmt::format("$JS.API.CONSUMER.DELETE.{}.{}", stream_, consumer_), {});
    inbox_.reset();
}

// Pulls are counted in messages. Their limit in bytes is only for when those suddenly grow.
void stream_reader::pull() {
    const std::size_t batch = std::clamp(bytes_per_pull / (usual_size_ + 1), std::size_t{1}, most_per_pull);
    for (; awaited_ + batch <= pulls_ahead * batch; awaited_ += batch) {
        if (awaited_ == 0) last_heard_ = steady_clock::now();
        const auto largest = static_cast<std::size_t>(natsConnection_GetMaxPayload(server_.link().get()));
        server_.link().send(fmt::format("$JS.API.CONSUMER.MSG.NEXT.{}.{}", stream_, consumer_),
                            fmt::format(R"({{"batch":{},"max_bytes":{},"expires":{}}})", batch,
                                        2 * (bytes_per_pull + largest), std::chrono::nanoseconds{pull_lasts}.count()),
                            inbox_->subject().c_str());
    }
}

// A message that is not the stream's is the server's word that a pull is over.
bool stream_reader::is_next(const message& given) {
    last_heard_ = steady_clock::now();
    jsMsgMetaData* found = nullptr;
    if (natsMsg_GetReply(given.get()) == nullptr || natsMsg_GetMetaData(&found, given.get()) != NATS_OK) {
        awaited_ -=
            std::min(awaited_, parse_number<std::size_t>(given.header("Nats-Pending-Messages")).value_or(awaited_));
        return false;
    }
    const owned<jsMsgMetaData, jsMsgMetaData_Destroy> about{found};
    if (about->Sequence.Consumer != ++deliveries_) return drop_consumer(), false;
    awaited_ -= std::min(awaited_, std::size_t{1});
    if (about->Sequence.Stream <= received_) return false;  // a replica that is behind starts early
    received_ = about->Sequence.Stream;
    usual_size_ = std::max(given.data().size(), usual_size_ - usual_size_ / 8);
    return true;
}

std::optional<stored_message> stream_reader::next(milliseconds limit) {
    for (const auto began = steady_clock::now();;) {
        if (!inbox_) make_consumer();
        pull();
        if (message given = inbox_->next(std::min(limit - since(began), pull_lasts))) {
            if (is_next(given)) return stored_message{received_, std::move(given)};
            continue;
        }
        const bool was_unheard = inbox_->was_unheard();
        if (was_unheard || since(last_heard_) > longest_silence) drop_consumer();
        if (was_unheard) {  // or the client has taken a stored message with the header Status: 503 for that
            const std::uint64_t sequence = std::max(received_ + 1, server_.bounds(stream_).first);
            if (message found = server_.at(stream_, sequence))
                return stored_message{received_ = sequence, std::move(found)};
        }
        if (since(began) >= limit) return std::nullopt;
    }
}

}  // namespace vigil::nats::detail
