#include <vigil/durable/outbox.hpp>

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "bookkeeping.hpp"

namespace vigil::durable::detail {
namespace {

// A receipt that changed rules never redeem is dropped after this much of the engine's time.
constexpr std::chrono::days receipt_life{366};

struct journalled_match {
    std::string_view output;
    std::string_view rule;
    origin from;
    match_id id;
    std::string_view json;

    void note_in(std::string& bytes) const {
        note_text(bytes, output);
        note_text(bytes, rule);
        note_down(bytes, from, id.time, id.digest);
        note_text(bytes, json);
    }
};

void for_each_match(std::string_view bytes, const auto& visit) {
    for (byte_reader in{bytes}; in.left() != 0;) {
        visit(journalled_match{in.text(), in.text(), take_noted<origin>(in),
                               match_id{take_noted<timestamp>(in), in.number<std::uint64_t>()}, in.text()});
    }
}

}  // namespace

stream& outbox::add(const std::string& name, std::unique_ptr<output> target) {
    const auto require = [&](bool holds, std::string_view problem) {
        if (!holds) throw std::invalid_argument{fmt::format("vigil::durable: the output \"{}\" {}", name, problem)};
    };
    require(phase == phase::unopened, "must be added before the durable engine is made");
    require(target != nullptr, "is null");
    require(!streams_.contains(name), "has been added already");
    stream& added = named(name);
    added.target = std::move(target);
    return added;
}

stream& outbox::named(std::string_view name) {
    if (const auto found = streams_.find(name); found != streams_.end()) return found->second;
    stream& added = streams_[std::string{name}];
    added.name = name;
    return added;
}

bool outbox::is_listening() const {
    if (phase == phase::unopened || phase == phase::closed)
        throw std::logic_error{"an output was given a match while no durable engine was running on its folder"};
    return phase != phase::warming;
}

// If the first event's type has changed, its values cannot be compared, and the place must do.
bool outbox::redeem(const stream& to, std::string_view rule, const origin& from) {
    for (auto each = receipts_.lower_bound(from.place); each != receipts_.end() && each->first == from.place; ++each) {
        const receipt& held = each->second;
        if (held.output != to.name || (held.rule != rule && held.new_rule != rule)) continue;
        if (held.from.opener != from.opener && held.from.members == from.members) continue;
        receipts_.erase(each);
        return true;
    }
    return false;
}

void outbox::append(const stream& to, std::string_view rule, const origin& from, match_id id, std::string_view json) {
    journalled_match{to.name, rule, from, id, json}.note_in(fresh_);
}

void outbox::sort_into_batches(std::string_view matches) {
    for_each_match(matches, [&](const journalled_match& each) {
        stream& to = named(each.output);
        if (to.target == nullptr) return each.note_in(waiting_);
        to.batch.push_back({++to.given.matches, each.id, each.rule, each.json});
    });
}

void outbox::deliver_fresh(timestamp now) {
    sort_into_batches(fresh_);
    for (auto& [name, each] : streams_) {
        if (!each.batch.empty()) each.target->write(each.batch);
        each.batch.clear();
    }
    fresh_.clear();
    forget_ids_before(now);
}

void outbox::forget_ids_before(timestamp now) {
    for (auto& [name, each] : streams_) each.ids.forget_before(now);
    own_ids_.forget_before(now);
}

std::string outbox::checkpoint_at(timestamp now) {
    forget_ids_before(now);
    std::erase_if(receipts_,
                  [&](const auto& each) { return vigil::detail::later_by(each.second.time, receipt_life) < now; });

    std::string saved;
    note_down(saved, own_ids_.bytes(), static_cast<std::uint32_t>(streams_.size()));
    for (auto& [name, each] : streams_) {
        if (each.target != nullptr) each.given.bookmark = each.target->sync();
        note_down(saved, name, each.given.matches, each.given.bookmark, each.ids.bytes());
    }
    note_down(saved, static_cast<std::uint32_t>(receipts_.size()));
    for (const auto& [place, each] : receipts_) note_down(saved, each);
    return saved.append(waiting_).append(fresh_);
}

void outbox::restore(std::string_view saved, const new_names& renamed) {
    byte_reader in{saved};
    own_ids_.assign(in.text());
    for (std::size_t count = in.count(); count > 0; --count) {
        stream& each = named(in.text());
        each.given = {in.number<std::uint64_t>(), in.number<std::uint64_t>()};
        each.ids.assign(in.text());
    }
    for (std::size_t count = in.count(); count > 0; --count) keep(take_noted<receipt>(in), renamed);
    waiting_ = rest_of(in);
}

void outbox::recall(std::string_view matches, const new_names& renamed) {
    waiting_ += matches;
    for_each_match(matches, [&](const journalled_match& each) {
        keep({std::string{each.output}, std::string{each.rule}, each.from, each.id.time}, renamed);
    });
}

void outbox::keep(receipt given, const new_names& renamed) {
    // A match does not say which stack or scenario its rule is in, so the old name stays good too.
    const auto is_called = [](const std::string& part, const std::string& rule) {
        return part == rule || part.ends_with('/' + rule);
    };
    for (const auto& [before, after] : renamed) {
        if (is_called(before, given.rule))
            given.new_rule = before == given.rule ? after : after.substr(after.rfind('/') + 1);
    }
    const std::uint64_t place = given.from.place;
    receipts_.emplace(place, std::move(given));
}

std::vector<std::string> outbox::resume() {
    const std::string due = std::exchange(waiting_, {});
    sort_into_batches(due);
    for (auto& [name, each] : streams_) {
        if (each.target == nullptr) continue;
        const checkpoint synced{each.given.matches - each.batch.size(), each.given.bookmark};
        const std::uint64_t held = each.target->resume(synced);
        if (held < synced.matches || held > each.given.matches) {
            throw std::runtime_error{fmt::format(
                "the output \"{}\" holds {} matches, and this folder gave it {}: {}", name, held, each.given.matches,
                held < synced.matches ? "put back the one that it wrote to, or start another under a new name"
                                      : "it belongs to another folder, or to a later copy of this one")};
        }
        if (held < each.given.matches) each.target->write(std::span{each.batch}.subspan(held - synced.matches));
        each.batch.clear();
        each.target->sync();
    }

    std::vector<std::string> absent;
    for_each_match(waiting_, [&](const journalled_match& each) {
        if (std::ranges::find(absent, each.output) == absent.end()) absent.emplace_back(each.output);
    });
    return absent;
}

}  // namespace vigil::durable::detail
