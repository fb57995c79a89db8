#include "feed.hpp"

#include <algorithm>
#include <stdexcept>

#include "lease.hpp"
#include "stream_reader.hpp"

namespace vigil::nats::detail {
namespace {

address registration(const site& here, std::uint32_t number) {
    return here.naming.state(fmt::format("publisher.{}", number));
}

// The sequence of a message is a number that no other feed gets, and a later one is greater. The write is conditional
// so that no retry can land after the one that counts.
std::uint64_t draw_epoch(const site& here, const jetstream& server, std::uint32_t number) {
    const address where = registration(here, number);
    for (jetstream::tries attempt{server, "write to " + where.subject};;) {
        const header_list expecting{{"Nats-Expected-Last-Sequence", std::to_string(server.bounds(where.stream).last)}};
        const answer given = server.ask({where.subject, "started", expecting}, attempt.limit());
        if (given.problem.empty()) return given.sequence;
        attempt.failed(given.problem);
    }
}

}  // namespace

void require_publisher(std::uint64_t number) {
    if (number == 0 || number >= timeless_publisher)
        throw std::invalid_argument{fmt::format("a publisher's number is from 1 to {}", timeless_publisher - 1)};
}

// Its first batch, which is empty, stops time in every partition. So what their ledgers said then stays true.
feed::feed(const site& here, const jetstream& server, std::uint32_t number, std::size_t batch)
    : here_(here),
      server_(server),
      number_(number),
      epoch_(draw_epoch(here, server, number)),
      batches_(here, number, epoch_, batch) {
    const std::vector<std::uint64_t> joined_at = server.store(batches_.take());
    std::vector<ledger> books;
    books.reserve(joined_at.size());
    for (std::uint32_t partition = 0; partition < here.layout.partitions; ++partition)
        books.push_back(ledger_before(partition, joined_at[partition]));
    resume(books);
}

// The owner may save and remove its input meanwhile, and then the next try starts from what it saved.
ledger feed::ledger_before(std::uint32_t partition, std::uint64_t sequence) const {
    const std::string stream = here_.naming.input(partition).stream;
    for (jetstream::tries attempt{server_, "read the stream " + stream};; attempt.failed("messages are missing")) {
        ledger book = lease_record::in(server_.last(here_.naming.lease(partition))).saved.book;
        stream_reader input{server_, stream, book.read};
        while (book.read + 1 < sequence) {
            const auto next = input.next(4 * attempt.limit());
            if (!next || next->sequence != book.read + 1) break;
            core::quietly([&] { book.admit(next->contents.data(), here_); });  // the owner reports a malformed one
        }
        if (book.read + 1 >= sequence) return book;
    }
}

void feed::resume(const std::vector<ledger>& books) {
    bool joins_late = false;
    for (std::size_t partition = 0; partition < books.size(); ++partition) {
        const source_state own = books[partition].state_of(number_);
        batches_.sent[partition] = own.entries;
        had_.push_back(own.until);
        rested_at_ = std::max(rested_at_, own.finished_at);
        joins_late = joins_late || own.until < books[partition].frontier;
    }
    if (!rested_at_ && number_ > here_.layout.awaited_publishers) rested_at_ = 0;
    position = resumed_at_ = position_in(std::ranges::min(had_, {}, position_in));
    for (const place each : had_) {
        if (position_in(each) == position) now = std::max(now, each.time);
    }
    if (!joins_late) {
        if (now != core::dawn) start_clock(now);  // in case the first time reached only some
        batches_.until = current();
        return;
    }

    // Every partition learns the new time before any gets an event, so that a successor would keep to it.
    floor_ = std::max(std::ranges::max(had_), std::ranges::max(books, {}, &ledger::frontier).frontier);
    now = floor_.time;
    if (now != core::dawn && serial_of(number_, position + 1) <= floor_.serial) now += std::chrono::nanoseconds{1};
    batches_.until = current();
    flush();
}

void feed::skip_ahead() {
    position = position_in(std::ranges::max(had_, {}, position_in));
    advance_to(std::ranges::max(had_).time);
}

void feed::refuse_time(std::string_view what, timestamp time) const {
    if (time == core::never || time == core::dawn) {
        throw error{
            error_kind::far_ahead,
            {},
            fmt::format("a {} was not taken: its time lies outside the years 1678 to 2261; check its unit", what)};
    }
    const bool is_late = time < now;
    throw error{is_late ? error_kind::late_event : error_kind::far_ahead,
                {},
                fmt::format("a {} was not taken: it is stamped {}, and the time of publisher {} is {}; {}", what,
                            core::iso_time(time), number_, core::iso_time(now),
                            !is_late              ? "check its unit"
                            : time <= floor_.time ? "the cluster had gone past it when this publisher joined"
                                                  : "put the events in order")};
}

VIGIL_INLINE char* feed::room_in(std::uint32_t partition, place at, std::uint32_t code, std::size_t size) {
    return had_[partition] < at ? batches_.add(partition, at, code, size) : nullptr;
}

// Every partition's clock starts at the first time, as some rules count from it. Those in `destinations_` have an
// entry.
void feed::start_clock(timestamp time) {
    for (std::uint32_t partition = 0; partition < had_.size(); ++partition) {
        if (std::ranges::count(destinations_, partition) == 0)
            room_in(partition, {time, serial_of(number_, position)}, clock_entry, 0);
    }
}

void feed::put(std::size_t type, const void* event, timestamp time, bool loads) {
    const routed_type& routes = here_.layout.types[type];
    const place at{time, serial_of(number_, position)};
    const std::size_t size = routes.methods->size(event);
    if (size > batches_.largest_payload()) [[unlikely]] {
        throw error{
            error_kind::overflow,
            {},
            fmt::format("a {} was not taken: it has {} bytes, and a message has room for {}; raise the server's "
                        "max_payload",
                        routes.name, size, batches_.largest_payload())};
    }
    if (at <= floor_) [[unlikely]] {
        throw error{error_kind::late_event,
                    {},
                    fmt::format("a {} was not loaded: a publisher of a higher number has loaded before", routes.name)};
    }
    here_.layout.list_destinations(type, event, destinations_);
    for (const std::uint32_t partition : destinations_) {
        if (char* const room = room_in(partition, at, entry::code_of(type, loads), size))
            routes.methods->encode(event, room);
    }
    if (now == core::dawn && time != core::dawn) [[unlikely]]
        start_clock(time);
    now = time;
    batches_.until = current();
}

void feed::push(std::size_t type, const void* event, timestamp time) {
    if (!door_.accepts(time, now)) [[unlikely]]
        refuse_time(here_.layout.types[type].name, time);
    put(type, event, time, false);
}

void feed::push_unheard(timestamp time) {
    if (!door_.accepts(time, now)) [[unlikely]]
        refuse_time("passing event", time);
    advance_to(time);
}

void feed::advance_to(timestamp time) {
    if (time > now) {
        if (!door_.accepts(time, now)) refuse_time("move of the clock", time);
        destinations_.clear();
        if (now == core::dawn) start_clock(time);
        now = time;
    }
    batches_.until = current();
}

void feed::end_instances() {
    for (std::uint32_t partition = 0; partition < had_.size() && floor_ < current(); ++partition)
        room_in(partition, current(), end_instances_entry, 0);
    batches_.until = current();
}

void feed::confirm() const {
    const message latest = server_.last(registration(here_, number_));
    if (!latest || natsMsg_GetSequence(latest.get()) <= epoch_) return;
    throw cluster_error{failure::replaced, fmt::format("another publisher has started as number {}, so this one's "
                                                       "events no longer count: give each a number of its own",
                                                       number_)};
}

void feed::flush() {
    if (batches_.has_news()) server_.store(batches_.take());
    confirm();
}

// No partition hears of the finish until all have every event.
void feed::finish() {
    batches_.until = current();
    if (batches_.has_news()) server_.store(batches_.take());
    server_.store(batches_.take(true));
    confirm();
}

}  // namespace vigil::nats::detail
