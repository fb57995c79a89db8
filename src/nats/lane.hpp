// The parts of one stage in one partition, with a clock of their own. It takes inputs, instants and emitted events in
// the order of one engine, so what it does follows from the partition's input and never from timing.
//
// An emitted event has the place of its first cause, and a path that orders it among the others there: its depth, and
// for each link of the chain the part, the key's rank and a count.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "courier.hpp"
#include "inbox.hpp"

namespace vigil::nats::detail {

class lane : core::shard_gate {
public:
    lane(const site& here, std::uint32_t partition, std::uint32_t stage, std::uint64_t epoch);
    lane(const lane&) = delete;
    lane& operator=(const lane&) = delete;
    virtual ~lane() = default;

    transcript output;
    courier emitted;

    // How many lines of each output it has written, ever. The partition counts them as it takes them.
    std::array<std::uint64_t, 3> written{};

    std::uint32_t stage() const { return stage_; }
    bool feeds_others() const { return feeds_others_; }

    // It has done everything up to here.
    place done() const { return emitted.until; }

    // Goes as far as its sources allow. Returns false if it stopped short, to let its output be sent.
    bool run(inbox& waiting, const ledger& book);

    void persist(durable::detail::archive& archive);

private:
    struct seated {
        std::size_t part;
        std::unique_ptr<seat> runner;
        bool is_ranked;
    };

    struct listener {
        const seated* who;
        hearing::handler own;
        key_hash hash;  // null if every event that comes is its own
        hearing::handler foreign;
        bool is_sweep;
    };

    struct heard_code {
        const event_type* type = nullptr;
        std::shared_ptr<void> event;
        std::vector<listener> listeners;
    };

    struct emitted_event {
        std::string path;
        std::uint32_t code;
        std::string payload;
        const void* origin = nullptr;

        bool operator<(const emitted_event& other) const { return other.path < path; }  // the heap's top goes first
    };

    void enter() override { ++callbacks_deep_; }
    void leave() override;
    std::uint64_t draw_in_turn() override { return in_hand_.serial; }

    void listen(const seated& who);
    bool is_full(std::size_t steps) const;
    void take_inputs(queue_reader& from, place limit, std::size_t& steps);
    void take_all_at(place at, std::vector<queue_reader>& readers);
    void move_to(place at);
    void pass_instants(timestamp time, bool stops_there);
    timestamp next_due();
    void take(std::uint32_t code, std::string_view payload);
    void call(const seated& who, bool is_sweep, const auto& work);
    void sweep(void (seat::*method)(core::engine_core&));
    void settle();
    void finish_at(place reached);
    void collect();
    void pass_on(std::size_t type, const void* event, const core::parcel& wrapped);

    const site& here_;
    std::uint32_t partition_;
    std::uint32_t stage_;
    bool feeds_others_;
    std::vector<std::uint32_t> upstream_;
    core::engine_core core_;
    std::vector<seated> seats_;
    std::vector<heard_code> heard_;  // by code

    const inbox* inbox_ = nullptr;
    place in_hand_{};
    std::string cause_;  // the path of the emitted event in hand, without its depth
    std::vector<emitted_event> waiting_;
    const seated* acting_ = nullptr;
    bool is_ranking_ = false;
    std::size_t callbacks_deep_ = 0;
    std::uint32_t emissions_ = 0;  // in this call to it
    std::vector<std::uint32_t> destinations_;
    timestamp next_tidy_ = core::dawn;
};

}  // namespace vigil::nats::detail
