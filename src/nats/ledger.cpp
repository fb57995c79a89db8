#include "ledger.hpp"

#include <algorithm>

namespace vigil::nats::detail {

source_state ledger::state_of(std::uint32_t source) const {
    const auto found = std::ranges::lower_bound(sources, source, {}, &source_state::id);
    return found != sources.end() && found->id == source ? *found : source_state{source};
}

std::optional<source_state> ledger::slowest(const plan& layout) const {
    std::optional<source_state> found;
    const auto consider = [&](const source_state& each) {
        if (!each.has_finished && (!found || each.until < found->until)) found = each;
    };
    for (std::uint32_t awaited = 1; awaited <= layout.awaited_publishers; ++awaited) consider(state_of(awaited));
    for (const source_state& each : sources) {
        if (is_publisher(each.id)) consider(each);
    }
    return found;
}

std::optional<ledger::news> ledger::admit(std::string_view bytes, const site& here) {
    ++read;
    const batch_head head = bytes.size() >= batch_head::size ? decoded<batch_head>(bytes) : batch_head{};
    if (head.definition != here.fingerprint || head.source == 0 ||
        head.source >= here.layout.source_of(0, here.layout.stages)) {
        throw bad_entry{fmt::format("it is not a batch of this cluster's; JSON goes to {}",
                                    here.naming.json("<publisher>").subject)};
    }
    source_state from = state_of(head.source);
    if (head.epoch < from.epoch) return std::nullopt;  // from a sender that has been replaced
    if (head.first > from.entries) throw bad_entry{"entries before it are missing"};

    const std::uint32_t codes = entry::code_of(here.layout.types.size(), false);
    const place promised = is_publisher(from.id) ? std::max(from.until, frontier) : from.until;
    record::detail::byte_reader in{bytes.substr(batch_head::size)};
    std::uint64_t count = head.first;
    for (; count < from.entries && in.left() != 0; ++count) entry::read(in);
    const std::size_t offset = bytes.size() - in.left();
    for (place last = promised.successor(); in.left() != 0; ++count) {
        constexpr std::size_t ahead = 1024;  // another thread has written the message, so it is not in this one's cache
        __builtin_prefetch(bytes.data() + bytes.size() - (std::max(in.left(), ahead) - ahead));
        const entry next = entry::read(in);
        if (next.at < last || next.code >= codes) [[unlikely]]
            throw bad_entry{"an entry is out of order, or of no known type"};
        last = next.at;
    }

    from = {from.id,
            head.epoch,
            std::max(from.entries, count),
            std::max(from.until, head.until),
            head.finishes || (from.has_finished && head.epoch == from.epoch),
            head.finishes ? position_in(std::max(from.until, head.until)) : from.finished_at};
    const auto slot = std::ranges::lower_bound(sources, from.id, {}, &source_state::id);
    (slot != sources.end() && slot->id == from.id ? *slot : *sources.emplace(slot)) = from;

    // Once all have finished, time stands at the last thing that any of them said.
    if (const auto behind = slowest(here.layout)) {
        frontier = std::max(frontier, behind->until);
    } else {
        for (const source_state& each : sources) {
            if (is_publisher(each.id)) frontier = std::max(frontier, each.until);
        }
    }
    return offset != bytes.size() ? std::optional{news{from.id, offset}} : std::nullopt;
}

}  // namespace vigil::nats::detail
