#include "fenced_subject.hpp"

namespace vigil::nats::detail {

message fenced_subject::read(const jetstream& server) {
    message found = server.last(where_);
    last_ = found ? natsMsg_GetSequence(found.get()) : 0;
    return found;
}

// A 2.9 cluster checks a stream's last sequence as it applies the write, which is exact. A subject's it checks before
// it agrees on the write, so two that are under way together would both pass. It looks for duplicates afterwards, so
// then the id is one that all who expect the same sequence share.
bool fenced_subject::append(const jetstream& server, std::string_view payload, header_list headers) {
    const std::string write = writer_ + std::to_string(++writes_);
    headers.emplace_back("Vigil-Write", write);
    for (jetstream::tries attempt{server, "write to " + where_.subject};;) {
        header_list all = headers;
        if (others_ == company::alone) {
            all.emplace_back("Nats-Expected-Last-Sequence", std::to_string(last_));
        } else {
            all.emplace_back("Nats-Expected-Last-Subject-Sequence", std::to_string(last_));
            all.emplace_back("Nats-Msg-Id", fmt::format("{}@{}", where_.subject, last_));
        }
        const answer given = server.ask({where_.subject, payload, all}, attempt.limit());
        if (given.problem.empty() && !given.is_duplicate) return last_ = given.sequence, true;

        // The one who came first may be this writer, in a try whose reply was lost.
        if (given.is_duplicate || given.code == JSStreamWrongLastSequenceErr) {
            const message found = server.last(where_);
            const std::uint64_t sequence = found ? natsMsg_GetSequence(found.get()) : 0;
            if (sequence > last_ || (!found && last_ != 0)) {
                if (!found || !found.header("Vigil-Write").starts_with(writer_)) return false;
                last_ = sequence;
                if (found.header("Vigil-Write") == write) return true;
            }
        }
        attempt.failed(given.is_duplicate ? "an earlier write has not settled" : given.problem);
    }
}

}  // namespace vigil::nats::detail
