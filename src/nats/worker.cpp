// A worker's own thread decides which partitions it should have. Their threads do the rest.
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <map>
#include <set>
#include <stdexcept>
#include <vigil/nats/cluster.hpp>
#include <vigil/nats/worker.hpp>

#include "roll_call.hpp"
#include "tenure.hpp"

namespace vigil::nats {
namespace detail {
namespace {

worker_options completed(worker_options options) {
    if (options.lease < milliseconds{100}) throw std::invalid_argument{"lease must be 100 ms or more"};
    if (options.save_every < milliseconds::zero()) throw std::invalid_argument{"save_every must not be negative"};
    if (options.name.size() > 255) throw std::invalid_argument{"a worker's name has at most 255 bytes"};
    if (options.name.empty()) {
        std::array<char, 65> host{};
        gethostname(host.data(), host.size() - 1);
        options.name = fmt::format("{}:{}", host.data(), getpid());
    }
    if (!options.notify)
        options.notify = [name = options.name](const std::string& news) {
            fmt::print(stderr, "vigil: {}: {}\n", name, news);
        };
    return options;
}

class steward {
public:
    steward(const site& here, const worker_options& options, const std::stop_token& stop)
        : team_{here, completed(options)}, server_(here.link, stop), roll_(team_) {}

    void run(const std::stop_token& stop) {
        do {
            reap();
            try {
                share_out();
            } catch (const stopped&) {
                break;
            } catch (const cluster_error& problem) {
                if (problem.kind() != failure::unreachable) throw;
                team_.tell(problem.what());
            }
        } while (sleep_for(std::min(team_.beat(), milliseconds{100}), stop));

        for (auto& [number, each] : held_) each.wind_down();
        const auto began = steady_clock::now();
        while (reap(), !held_.empty() && team_.here.link.is_up() && since(began) < team_.here.link.patience())
            std::this_thread::sleep_for(milliseconds{10});
    }

private:
    void reap() {
        std::erase_if(held_, [](const auto& each) {
            if (!each.second.is_over()) return false;
            if (each.second.fatal_error()) std::rethrow_exception(each.second.fatal_error());
            return true;
        });
    }

    // All work out the same shares from the same roll. The oldest workers have the odd partitions, so one that joins
    // takes no more than it must, and stands by if there are no more partitions than workers.
    void share_out() {
        team_.here.link.require_open();
        const roll_call::view roll = roll_.look();
        const auto rank = static_cast<std::size_t>(std::ranges::find(roll.alive, roll_.own_id()) - roll.alive.begin());
        if (rank == roll.alive.size()) return;
        const std::size_t partitions = team_.here.layout.partitions;
        const std::size_t share = partitions / roll.alive.size() + (rank < partitions % roll.alive.size() ? 1 : 0);

        for (const std::uint32_t number : std::set{claimed_}) {
            if (!held_.contains(number) && !claim(number, true)) claimed_.erase(number);
        }
        std::size_t kept = 0;
        for (auto& [number, each] : held_) {
            if (!each.is_winding_down() && ++kept > share) each.wind_down();
        }
        for (std::size_t i = 0; i < partitions && kept < share; ++i) {
            const auto number = static_cast<std::uint32_t>((i + rank * partitions / roll.alive.size()) % partitions);
            if (!held_.contains(number) && claim(number, false)) ++kept;
        }
    }

    // The roll is read after the lease, so that an owner which has only just started is on it.
    bool claim(std::uint32_t number, bool only_if_own) {
        partition_lease wanted{server_, team_.here.naming, number};
        lease_record& record = wanted.record;
        const roll_call::view roll = roll_.look();
        const bool has_lapsed = roll.is_complete && std::ranges::count(roll.alive, record.owner) == 0;
        if (record.owner != roll_.own_id() && (only_if_own || (record.owner != 0 && !has_lapsed))) return false;
        claimed_.insert(number);
        ++record.epoch;
        record.owner = roll_.own_id();
        record.owner_name = team_.options.name;
        if (!wanted.write(server_)) return false;
        held_.try_emplace(number, team_, number, std::move(wanted));
        return true;
    }

    crew team_;
    jetstream server_;
    roll_call roll_;
    std::set<std::uint32_t> claimed_;  // their leases may name this worker, and then no other takes them while it lives
    std::map<std::uint32_t, tenure> held_;
};

}  // namespace
}  // namespace detail

void run_worker(const cluster& target, const std::stop_token& stop, const worker_options& options) {
    detail::steward{*target.shared(), options, stop}.run(stop);
}

}  // namespace vigil::nats
