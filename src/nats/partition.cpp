#include "partition.hpp"

#include <algorithm>
#include <vigil/durable/save.hpp>

namespace vigil::nats::detail {
namespace {

// A lane tells every later one how far it is, so a partition that did that for each message would flood the others.
constexpr milliseconds between_sends{10};

[[noreturn]] void lament(const std::string& stream, std::uint64_t sequence) {
    throw cluster_error{failure::server, fmt::format("the stream {} has lost message {}, which a partition needs: no "
                                                     "limit may be set on it",
                                                     stream, sequence)};
}

// The events of a match come last in its line.
std::string without_steps(const std::string& line) {
    return line.substr(0, std::min(line.find(",\"steps\":"), line.size() - 1)) + R"(,"steps":null})";
}

}  // namespace

partition::partition(crew& team, const jetstream& server, std::uint32_t number, const lease_record& record)
    : team_(team),
      here_(team.here),
      server_(server),
      number_(number),
      stream_(here_.naming.input(number).stream),
      book_(record.saved.book),
      input_(server, stream_, book_.read),
      waiting_([this](std::uint64_t sequence) { return input_at(sequence); }) {
    const plan& layout = here_.layout;
    for (const output which : {output::matches, output::dead_letters, output::notices})
        outlets_.emplace_back(server, here_.naming.out(which, std::to_string(number)), record.epoch, layout.stages + 1);
    out(output::matches).shut_out_others();
    if (std::ranges::any_of(layout.parts, &part_type::gives_notices)) out(output::notices).shut_out_others();
    {
        const std::scoped_lock turn{team_.rules};
        for (std::uint32_t stage = 0; stage < layout.stages; ++stage) {
            if (!layout.parts_in(number, stage).empty()) lanes_.emplace_back(here_, number, stage, record.epoch);
        }
    }
    if (!record.saved.pieces.empty()) restore(record.saved);
}

message partition::input_at(std::uint64_t sequence) const {
    message found = server_.at(stream_, sequence);
    if (!found) lament(stream_, sequence);
    return found;
}

void partition::persist(durable::detail::archive& archive) {
    archive.lone_share([&] {
        archive.part("(input)", "the batches that wait", [&] { archive.common(waiting_.queues); });
        for (lane& each : lanes_) each.persist(archive);
    });
}

void partition::restore(const checkpoint& saved) {
    const std::string stream = here_.naming.pieces({}).stream;
    std::string bytes;
    for (const std::uint64_t sequence : saved.pieces) {
        const message piece = server_.at(stream, sequence);
        if (!piece) lament(stream, sequence);
        bytes += piece.data();
    }
    const auto whole =
        durable::snapshot::from_bytes(std::move(bytes), fmt::format("the snapshot of partition {}", number_));
    const std::scoped_lock turn{team_.rules};
    durable::restore(*this, whole, {.notify = [&](const std::string& notice) { team_.tell(notice); }});
}

checkpoint partition::save() {
    flush_results();
    send_emitted();
    const durable::snapshot whole = [&] {
        const std::scoped_lock turn{team_.rules};
        return durable::save(*this);
    }();
    checkpoint made{{}, book_};
    for (std::size_t start = 0; start < whole.bytes().size(); start += here_.link.room()) {
        const outgoing piece{here_.naming.pieces(std::to_string(number_)).subject,
                             std::string{whole.bytes().substr(start, here_.link.room())}};
        made.pieces.push_back(server_.store({&piece, 1}).front());
    }
    has_changed_ = false;
    return made;
}

// Any other piece that is older was left by a save that did not finish.
void partition::clean_up(const checkpoint& before, const checkpoint& now) {
    const address pieces = here_.naming.pieces(std::to_string(number_));
    server_.remove(pieces.stream, before.pieces);
    for (std::uint64_t removed = 0;;) {
        const std::uint64_t oldest = server_.first_sequence(pieces);
        if (oldest <= removed || oldest >= now.pieces.front()) break;
        server_.remove(pieces.stream, {&oldest, 1});
        removed = oldest;
    }
    server_.remove_before(stream_, waiting_.oldest_needed(book_.read));
}

void partition::admit(stored_message next) {
    if (next.sequence != book_.read + 1) lament(stream_, book_.read + 1);
    has_changed_ = true;
    std::optional<ledger::news> news;
    try {
        news = book_.admit(next.contents.data(), here_);
    } catch (const bad_entry& problem) {
        bury(here_.layout.stages, next.sequence, dead_letter(problem.what(), next));
    }
    if (!news) return;
    std::vector<std::uint32_t> readers;
    for (const lane& each : lanes_) {
        if (news->source < here_.layout.source_of(0, each.stage())) readers.push_back(each.stage());
    }
    waiting_.add(*news, next.sequence, std::move(next.contents), readers);
}

// Returns whether more may be waiting.
bool partition::read(milliseconds limit) {
    constexpr std::size_t most_bytes = std::size_t{1} << 20U;
    for (std::size_t bytes = 0; bytes < most_bytes; limit = {}) {
        std::optional<stored_message> next = input_.next(limit);
        if (!next) return false;
        bytes += next->contents.data().size();
        admit(*std::move(next));
    }
    return true;
}

void partition::bury(std::size_t writer, std::uint64_t number, const std::string& letter) {
    if (out(output::dead_letters).add(writer, number, letter))
        team_.tell(fmt::format("partition {} has a dead letter: {}", number_, letter));
}

// A line that fits no message still counts as a match, so it goes out without its events.
void partition::publish(lane& from) {
    const auto count = [&](output which) { return ++from.written[static_cast<std::size_t>(which)]; };
    for (const output which : {output::matches, output::notices}) {
        std::vector<std::string>& lines = which == output::matches ? from.output.matches : from.output.notices;
        for (std::string& line : lines) {
            if (!out(which).has_room_for(line.size())) line = without_steps(line);
            if (!out(which).has_room_for(line.size())) line = std::string{R"({"steps":null})"};
            out(which).add(from.stage(), count(which), line);
        }
        lines.clear();
    }
    for (const std::string& letter : std::exchange(from.output.dead_letters, {}))
        bury(from.stage(), count(output::dead_letters), letter);
}

bool partition::has_unsent() const {
    return std::ranges::any_of(lanes_, [](const lane& each) { return each.feeds_others() && each.emitted.has_news(); });
}

void partition::send_emitted() {
    for (lane& each : lanes_) {
        if (each.feeds_others() && each.emitted.has_news()) server_.store(each.emitted.take());
    }
    last_sent_ = steady_clock::now();
}

void partition::work(milliseconds limit) {
    if (has_unsent()) limit = std::min(limit, between_sends);
    is_behind_ = has_more_ || read(is_behind_ ? milliseconds{} : limit);
    if (std::exchange(has_more_, false)) has_changed_ = true;
    for (lane& each : lanes_) {
        {
            const std::scoped_lock turn{team_.rules};
            has_more_ = !each.run(waiting_, book_) || has_more_;
        }
        publish(each);
    }
    waiting_.drop_taken();
    if (!is_behind_) flush_results();
    const bool is_full = std::ranges::any_of(lanes_, [](const lane& each) { return each.emitted.is_full(); });
    if (is_full || (has_unsent() && since(last_sent_) >= between_sends)) send_emitted();
}

void partition::flush_results() {
    for (outlet& each : outlets_) each.flush();
}

progress partition::report() {
    flush_results();
    place least = book_.frontier;
    for (const lane& each : lanes_) least = std::min(least, each.done());
    const auto behind = book_.slowest(here_.layout);
    return {book_.read, least.time, behind ? behind->id : 0, least == book_.frontier && !has_unsent()};
}

}  // namespace vigil::nats::detail
