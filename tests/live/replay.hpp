// A journal in memory, and the check that replaying it gives what the live run did.
#pragma once

#include <string>
#include <vigil/record/journal.hpp>

#include "support.hpp"

namespace live_support {

struct recording {
    std::string bytes;
    record::journal_writer<Order, Ack> journal{record::sink::text(bytes)};

    void check_replay_against(const watcher& live_run) const {
        watcher replayed;
        record::feed(replayed, record::read_journal<Order, Ack>(record::source::text(bytes)));
        CHECK(replayed.taken == live_run.taken);
        CHECK(replayed.times == live_run.times);
        CHECK(replayed.unacked == live_run.unacked);
        CHECK(replayed.unacked_times == live_run.unacked_times);
    }
};

}  // namespace live_support
