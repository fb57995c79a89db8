// What a partition's input says about its sources. It follows from the messages alone, so all who read them agree.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "batch.hpp"
#include "site.hpp"

namespace vigil::nats::detail {

struct source_state {
    std::uint32_t id = 0;
    std::uint64_t epoch = 0;
    std::uint64_t entries = 0;
    place until{};
    bool has_finished = false;
    std::optional<std::uint64_t> finished_at{};  // its position when it last did, even if it has joined again

    BOOST_DESCRIBE_CLASS(source_state, (), (id, epoch, entries, until, has_finished, finished_at), (), ())
};

struct ledger {
    std::uint64_t read = 0;  // the sequence of the last message
    place frontier{};        // no publisher will send anything more up to here
    std::vector<source_state> sources{};

    struct news {
        std::uint32_t source;
        std::size_t offset;  // in the message, of the first entry that has not come before
    };

    // Takes the next message. Throws bad_entry, having changed only `read`, if it is malformed.
    std::optional<news> admit(std::string_view bytes, const site& here);

    source_state state_of(std::uint32_t source) const;

    // The unfinished publisher that is furthest behind.
    std::optional<source_state> slowest(const plan& layout) const;

    BOOST_DESCRIBE_CLASS(ledger, (), (read, frontier, sources), (), ())
};

}  // namespace vigil::nats::detail
