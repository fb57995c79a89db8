#include "tenure.hpp"

#include <algorithm>

#include "gateway.hpp"
#include "partition.hpp"

namespace vigil::nats::detail {
namespace {

constexpr milliseconds longest_wait{100};  // before a thread looks whether it is to stop

}  // namespace

tenure::tenure(crew& team, std::uint32_t number, partition_lease won)
    : team_(team),
      number_(number),
      lease_(std::move(won)),
      thread_([this](const std::stop_token& stop) { run(stop); }) {}

void tenure::renew(const jetstream& server) {
    if (!lease_.write(server)) throw fenced_off{};
}

// The first renewal spares the server the pieces of an owner that has been replaced.
void tenure::save(const jetstream& server, partition& held) {
    renew(server);
    const checkpoint before = std::exchange(lease_.record.saved, held.save());
    lease_.record.reached = held.report();
    renew(server);
    held.clean_up(before, lease_.record.saved);
}

void tenure::serve(const jetstream& server) {
    partition held{team_, server, number_, lease_.record};
    team_.tell(fmt::format("took partition {}", number_));
    std::jthread json;
    if (number_ == 0)
        json =
            std::jthread{[this, epoch = lease_.record.epoch](const std::stop_token& stop) { serve_json(stop, epoch); }};

    auto renewed = steady_clock::now();
    auto saved = renewed;
    while (!is_winding_down_) {
        server.require_running();
        held.work(std::min(longest_wait, team_.beat()));
        if (since(renewed) < team_.beat()) continue;
        lease_.record.reached = held.report();
        if (held.has_changed() && since(saved) >= team_.options.save_every) {
            save(server, held);
            saved = steady_clock::now();
        } else {
            renew(server);
        }
        renewed = steady_clock::now();
    }
    json = {};
    if (held.has_changed()) save(server, held);
    lease_.record.owner = 0;
    lease_.record.owner_name.clear();
    renew(server);
    team_.tell(fmt::format("let go of partition {}", number_));
}

// After a failure a new gateway starts from the messages that are left. By then, one whose partition has a new owner
// has been stopped.
void tenure::serve_json(const std::stop_token& stop, std::uint64_t epoch) {
    const jetstream server{team_.here.link, stop};
    do {
        try {
            for (gateway entrance{team_, server, epoch}; !stop.stop_requested();) entrance.work(longest_wait);
        } catch (const std::exception& problem) {
            if (!stop.stop_requested()) team_.tell(fmt::format("JSON is held up: {}", problem.what()));
        }
    } while (sleep_for(team_.options.lease, stop));
}

// What looks like lost data to an owner that has been replaced is only its successor's cleaning up.
void tenure::run(const std::stop_token& stop) {
    const jetstream server{team_.here.link, stop};
    try {
        try {
            serve(server);
        } catch (const cluster_error& problem) {
            if (problem.kind() == failure::server) renew(server);
            throw;
        }
    } catch (const fenced_off& problem) {
        team_.tell(fmt::format("lost partition {}: {}", number_, problem.what()));
    } catch (const cluster_error& problem) {
        if (problem.kind() != failure::unreachable) fatal_ = std::current_exception();
        team_.tell(fmt::format("dropped partition {}: {}", number_, problem.what()));
    } catch (...) {
        if (!stop.stop_requested()) fatal_ = std::current_exception();
    }
    is_over_ = true;
}

}  // namespace vigil::nats::detail
