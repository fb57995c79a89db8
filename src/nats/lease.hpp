// A partition's one record: who has it, and where a new owner starts. Since they are one message, only the owner can
// save, and a snapshot takes effect together with its position or not at all.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "fenced_subject.hpp"
#include "ledger.hpp"

namespace vigil::nats::detail {

struct checkpoint {
    std::vector<std::uint64_t> pieces{};  // of the snapshot, by their sequences
    ledger book{};

    BOOST_DESCRIBE_CLASS(checkpoint, (), (pieces, book), (), ())
};

struct progress {
    std::uint64_t read = 0;
    timestamp time = core::dawn;
    std::uint32_t waiting_for = 0;
    bool is_settled = true;

    BOOST_DESCRIBE_CLASS(progress, (), (read, time, waiting_for, is_settled), (), ())
};

struct lease_record {
    std::uint64_t epoch = 0;
    std::uint64_t owner = 0;  // none if 0
    std::string owner_name{};
    progress reached{};
    checkpoint saved{};

    static lease_record in(const message& stored) {
        return stored ? decoded<lease_record>(stored.data()) : lease_record{};
    }

    BOOST_DESCRIBE_CLASS(lease_record, (), (epoch, owner, owner_name, reached, saved), (), ())
};

struct partition_lease {
    fenced_subject subject;
    lease_record record;

    partition_lease(const jetstream& server, const names& naming, std::uint32_t partition)
        : subject(naming.lease(partition), company::alone), record(lease_record::in(subject.read(server))) {}

    // Returns false if someone else has written the record since it was read.
    [[nodiscard]] bool write(const jetstream& server) { return subject.append(server, encoded(record)); }
};

}  // namespace vigil::nats::detail
