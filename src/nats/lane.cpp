#include "lane.hpp"

#include <algorithm>
#include <vigil/durable/archive.hpp>
#include <vigil/engine/engine_state.hpp>

#include "outlet.hpp"

namespace vigil::nats::detail {
namespace {

constexpr std::size_t depth_size = sizeof(std::uint16_t);

// Most significant first, so that paths compare as text.
template <class Number>
void append_to_path(std::string& path, Number value) {
    for (std::size_t shift = 8 * sizeof value; shift != 0;) path += static_cast<char>(value >> (shift -= 8));
}

std::size_t depth_in(std::string_view path) {
    return std::size_t{static_cast<unsigned char>(path.at(0))} << 8U | static_cast<unsigned char>(path.at(1));
}

}  // namespace

lane::lane(const site& here, std::uint32_t partition, std::uint32_t stage, std::uint64_t epoch)
    : emitted(here, here.layout.source_of(partition, stage), epoch),
      here_(here),
      partition_(partition),
      stage_(stage),
      feeds_others_(here.layout.feeds_others(partition, stage)),
      heard_(entry::code_of(here.layout.types.size(), false)) {
    const plan& layout = here.layout;
    for (std::uint32_t other = 0; other < layout.partitions; ++other) {
        emitted.serves[other] = feeds_others_ && layout.has_lane_after(other, stage);
        for (std::uint32_t earlier = 0; earlier < stage; ++earlier) {
            if (layout.feeds_others(other, earlier)) upstream_.push_back(layout.source_of(other, earlier));
        }
    }
    core_.finish = [] {};
    core_.faults.set_handler(
        [this](const error& problem) { output.dead_letters.push_back(dead_letter(problem, core_.now)); });
    is_across_keys = true;  // so that a rank takes its second word from draw_in_turn()
    for (const std::size_t part : layout.parts_in(partition, stage)) {
        const bool is_ranked = layout.parts[part].order == emitting_order::by_rank;
        if (is_ranked) core_.shard = this;
        seats_.push_back({part, layout.parts[part].make_seat(output, layout.is_published[part]),
                          is_ranked && !layout.placements[part].partition});
    }
    for (const seated& each : seats_) {
        listen(each);
        each.runner->on_join(core_);
    }
}

void lane::listen(const seated& who) {
    const plan& layout = here_.layout;
    for (const hearing& heard : layout.parts[who.part].hears) {
        const std::size_t type = *layout.type_with(heard.type->token);
        const bool has_all = layout.placements[who.part].partition || layout.types[type].has_one_route();
        for (const bool loads : {false, true}) {
            if (loads && heard.load == nullptr) continue;
            heard_code& slot = heard_[entry::code_of(type, loads)];
            slot.type = heard.type;
            slot.event = heard.type->make();
            slot.listeners.push_back({&who, loads ? heard.load : heard.take, has_all ? nullptr : heard.hash,
                                      loads ? heard.load_table : heard.pass_by, heard.hash == nullptr});
        }
    }
}

void lane::persist(durable::detail::archive& archive) {
    std::string ids = output.ids.bytes();
    archive.part(fmt::format("(stage {})", stage_), "a lane",
                 [&] { archive.common(core_.now, emitted.until, emitted.sent, written, ids); });
    for (const seated& each : seats_) each.runner->persist(archive, core_);
    if (!archive.restoring()) return;
    output.ids.assign(ids);
    core_.quiet_until = core::dawn;
    core_.faults.discard();
}

// What escapes a part must not stop the partition, since its next owner would meet the same.
VIGIL_INLINE void lane::call(const seated& who, bool is_sweep, const auto& work) {
    acting_ = &who;
    emissions_ = 0;
    is_ranking_ = is_sweep && who.is_ranked;
    if (is_ranking_) attending = {};
    try {
        work();
    } catch (const std::bad_alloc&) {
        throw;
    } catch (...) {
        core_.note_exception(error_kind::condition_threw, here_.layout.parts[who.part].name);
    }
    if (core_.unfinished) [[unlikely]]
        collect();
}

void lane::sweep(void (seat::*method)(core::engine_core&)) {
    for (const seated& each : seats_) call(each, true, [&] { (*each.runner.*method)(core_); });
}

VIGIL_INLINE void lane::take(std::uint32_t code, std::string_view payload) {
    const heard_code& heard = heard_[code];
    if (heard.listeners.empty()) [[unlikely]]
        return code == end_instances_entry ? sweep(&seat::end_instances) : void();
    void* const event = heard.event.get();
    try {
        heard.type->decode(payload, event);
    } catch (const bad_entry& problem) {
        return output.dead_letters.push_back(dead_letter(error{error_kind::refused, {}, problem.what()}, core_.now));
    }
    for (const listener& each : heard.listeners) {
        const bool is_own =
            each.hash == nullptr || partition_of(each.hash(event), here_.layout.partitions) == partition_;
        if (const hearing::handler handle = is_own ? each.own : each.foreign)
            call(*each.who, each.is_sweep, [&] { handle(*each.who->runner, event, core_); });
    }
}

timestamp lane::next_due() {
    timestamp due = core::never;
    for (const seated& each : seats_) due = core::sooner(due, each.runner->next_due());
    return due;
}

// If the lane is to stop at the last instant, what that emits waits for what other lanes have emitted there.
void lane::pass_instants(timestamp time, bool stops_there) {
    if (time == core::dawn) return;
    timestamp due = core_.now == core::dawn ? time : next_due();
    for (; due <= time; due = next_due()) {
        in_hand_ = std::max(in_hand_, place{due, 0});
        core_.now = in_hand_.time;
        sweep(&seat::on_instant);
        if (!waiting_.empty() && !(stops_there && due == time)) settle();
    }
    core_.quiet_until = due;
}

VIGIL_INLINE void lane::move_to(place at) {
    if (at.time >= core_.quiet_until) [[unlikely]]
        pass_instants(at.time, at.serial == 0);
    in_hand_.time = at.time;
    in_hand_.serial = at.serial;
    core_.now = at.time;
    event_number = core::seniority_at(at.time).event;
}

void lane::settle() {
    while (!waiting_.empty()) {
        std::pop_heap(waiting_.begin(), waiting_.end());
        const emitted_event next = std::move(waiting_.back());
        waiting_.pop_back();
        core_.depth = depth_in(next.path);
        core_.origin = next.origin;
        cause_.assign(next.path, depth_size);
        take(next.code, next.payload);
    }
    core_.depth = 0;
    core_.origin = nullptr;
    cause_.clear();
}

// The key that a sweep has reached is known only while its callback runs.
void lane::leave() {
    if (--callbacks_deep_ == 0 && is_ranking_ && core_.unfinished) collect();
}

void lane::collect() {
    const std::vector<routed_type>& types = here_.layout.types;
    while (!core_.waiting.empty()) {
        const core::parcel wrapped = core_.waiting.take();
        for (std::size_t type = 0; type < types.size(); ++type) {
            if (const void* const event = types[type].methods->address_in(wrapped)) pass_on(type, event, wrapped);
        }
    }
    core_.unfinished = false;
    core_.faults.hand_over();
}

void lane::pass_on(std::size_t type, const void* event, const core::parcel& wrapped) {
    std::string path;
    append_to_path(path, static_cast<std::uint16_t>(wrapped.depth()));
    append_to_path(path += cause_, static_cast<std::uint16_t>(acting_->part));
    if (acting_->is_ranked) {
        const core::precedence rank = is_ranking_ ? attending : core::precedence{};
        append_to_path(path, static_cast<std::uint8_t>(rank.pass));
        append_to_path(path, static_cast<std::uint16_t>(rank.view));
        append_to_path(path, rank.since.event);
        append_to_path(path, rank.since.serial);
    }
    append_to_path(path, ++emissions_);

    const routed_type& routes = here_.layout.types[type];
    const std::uint32_t code = entry::code_of(type, false);
    std::string payload(routes.methods->size(event), '\0');
    routes.methods->encode(event, payload.data());
    here_.layout.list_destinations(type, event, destinations_);
    std::erase_if(destinations_, [&](std::uint32_t partition) { return !emitted.serves[partition]; });

    const std::size_t size = sizeof(std::uint32_t) + path.size() + payload.size();
    if (size > emitted.largest_payload() && !destinations_.empty()) {
        return core_.fail(error_kind::overflow, here_.layout.parts[acting_->part].name,
                          fmt::format("a {} that it emitted has {} bytes, and a message has room for {}", routes.name,
                                      size, emitted.largest_payload()));
    }
    for (const std::uint32_t partition : destinations_) {
        record::detail::byte_writer out{emitted.add(partition, in_hand_, code, size)};
        record::detail::encode(out, path);
        out.bytes(payload.data(), payload.size());
    }
    if (heard_[code].listeners.empty()) return;
    waiting_.push_back({std::move(path), code, std::move(payload), wrapped.origin()});
    std::push_heap(waiting_.begin(), waiting_.end());
}

VIGIL_INLINE bool lane::is_full(std::size_t steps) const {
    constexpr std::size_t most_steps = std::size_t{1} << 18U;
    constexpr std::size_t most_lines = std::size_t{1} << 13U;
    return steps % 64 == 0 &&
           (steps >= most_steps || emitted.is_full() || inbox_->is_swollen() ||
            output.matches.size() + output.notices.size() + output.dead_letters.size() >= most_lines);
}

// Most inputs come in runs from one publisher, with nothing from another source between them.
void lane::take_inputs(queue_reader& from, place limit, std::size_t& steps) {
    from.take_before(limit, [&](const entry& next) VIGIL_INLINED {
        move_to(next.at);
        take(next.code, next.payload);
        if (!waiting_.empty()) [[unlikely]]
            settle();
        return !is_full(++steps);
    });
}

void lane::take_all_at(place at, std::vector<queue_reader>& readers) {
    move_to(at);
    for (queue_reader& from : readers) {
        from.take_before(at.successor(), [&](const entry& next) {
            if (from.is_input()) {
                take(next.code, next.payload);
            } else if (!heard_[next.code].listeners.empty()) {
                record::detail::byte_reader in{next.payload};
                const std::string_view path = in.text();
                waiting_.push_back({std::string{path}, next.code, std::string{in.bytes(in.left())}});
                std::push_heap(waiting_.begin(), waiting_.end());
            }
            return true;
        });
    }
    settle();
}

bool lane::run(inbox& waiting, const ledger& book) {
    place frontier = book.frontier;
    for (const std::uint32_t source : upstream_) frontier = std::min(frontier, book.state_of(source).until);
    if (frontier <= done()) return true;

    inbox_ = &waiting;
    std::vector<queue_reader> readers;
    for (source_queue& queue : waiting.queues) {
        if (const auto at = queue.cursors.find(stage_); at != queue.cursors.end())
            readers.emplace_back(waiting, queue, at->second);
    }
    for (std::size_t steps = 0;;) {
        queue_reader* first = nullptr;
        place soonest = beyond_all;
        place second = beyond_all;
        for (queue_reader& each : readers) {
            second = std::min(second, std::max(soonest, each.next()));
            if (each.next() < soonest) soonest = (first = &each)->next();
        }
        if (frontier < soonest) break;
        if (first->is_input() && soonest < second) {
            take_inputs(*first, std::min(second, frontier.successor()), steps);
        } else {
            take_all_at(soonest, readers);
            ++steps;
        }
        if (is_full(steps)) return finish_at(in_hand_), false;
    }
    move_to(frontier);
    settle();
    finish_at(frontier);
    return true;
}

void lane::finish_at(place reached) {
    emitted.until = reached;
    if (core_.now < next_tidy_) return;
    next_tidy_ = core::later_by(core_.now, core::tidy_interval);
    output.ids.forget_before(core_.now);
    for (const seated& each : seats_) each.runner->tidy(core_.now);
}

}  // namespace vigil::nats::detail
