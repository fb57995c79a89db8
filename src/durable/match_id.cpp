#include <vigil/durable/match_id.hpp>

#include "bookkeeping.hpp"

namespace vigil::durable {

std::string match_id::text() const {
    return fmt::format("{:016x}{:016x}", static_cast<std::uint64_t>(time.time_since_epoch().count()), digest);
}

match_id match_ids::next(std::string_view rule, timestamp time, const detail::origin& from) {
    scratch_ = rule;
    detail::note_down(scratch_, time, from.place, from.opener);
    const std::uint64_t likeness = record::detail::checksum(scratch_);

    tally& alike = tallies_.find_or_insert({likeness});
    if (alike.count == 0) tallied_.push_back(likeness);
    alike.time = time;
    detail::note_down(scratch_, alike.count++);
    return {time, record::detail::checksum(scratch_)};
}

void match_ids::forget_before(timestamp now) {
    std::erase_if(tallied_, [&](std::uint64_t likeness) {
        auto& alike = tallies_.find({likeness});
        if (alike.time >= now) return false;
        tallies_.erase(alike);
        return true;
    });
}

std::string match_ids::bytes() const {
    std::string noted;
    for (const std::uint64_t likeness : tallied_) {
        const tally& alike = tallies_.find({likeness});
        detail::note_down(noted, likeness, alike.time, alike.count);
    }
    return noted;
}

void match_ids::assign(std::string_view bytes) {
    forget_before(vigil::detail::never);
    for (detail::byte_reader in{bytes}; in.left() != 0;) {
        tally& alike = tallies_.find_or_insert({tallied_.emplace_back(in.number<std::uint64_t>())});
        alike = {detail::take_noted<timestamp>(in), in.number<std::uint64_t>()};
    }
}

}  // namespace vigil::durable
