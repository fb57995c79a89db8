// Seeded runs with random timing. Within the limits that the settings state, the matches are those of the true stream;
// beyond them, every event is accounted for. Either way the journal replays to the same matches.
#include <array>
#include <cstdlib>
#include <random>

#include "replay.hpp"

using namespace live_support;

namespace {

struct packet {
    nanoseconds arrives;
    std::size_t line;
    timestamp time;
    int id;  // minus, for an ack
    int number;
};

class simulation {
public:
    // Orders come on line 0, and acks on the redundant pair 1 and 2.
    simulation(unsigned seed, nanoseconds most_delay) : random_(seed), most_delay_(most_delay) {
        const nanoseconds lag = one_in(2) ? 0s : up_to(1000h);
        std::vector<std::pair<nanoseconds, int>> acks;
        nanoseconds sent{};
        for (int order = 1; order <= orders; ++order) {
            sent += 1us + up_to(one_in(30) ? 3s : 20ms);
            send(0, sent, lag, order, 0);
            const nanoseconds answer = one_in(10) ? patience + up_to(patience) : 1ns + up_to(patience - 1ns);
            if (answer >= patience) unacked.push_back(order);
            acks.emplace_back(sent + answer, -order);
            if (order > 10 && one_in(100)) packets_.push_back({sent, 3, at(sent - lag + 1h + up_to(1000h)), 0, 0});
        }
        std::ranges::sort(acks);
        for (int number = 1; const auto& [time, ack] : acks) {
            const std::size_t lost_on = random_() % 8;
            for (const std::size_t line : {1U, 2U}) {
                if (line != lost_on) send(line, time, lag, ack, number);
            }
            ++number;
        }
        std::ranges::sort(packets_, {}, [](const packet& each) { return std::pair{each.arrives, each.time}; });
    }

    static constexpr int orders = 150;
    ids unacked;

    void run(host& loop) {
        std::array lines{loop.feeds.add_source(), loop.feeds.add_source({.name = "A"}),
                         loop.feeds.add_source({.copy_of = "A"}), loop.feeds.add_source({.name = "erratic"})};
        for (const packet& each : packets_) {
            if (one_in(150)) {
                loop.feeds.poll();
                loop.clock.advance(300ms + up_to(10s));  // a pause
                loop.wait(up_to(100ms));                 // and readers that are slow to wake
            }
            if (one_in(100)) loop.clock.step(up_to(2h) - 1h);
            if (each.arrives > loop.elapsed()) loop.wait_until(each.arrives);
            if (each.id >= 0) {
                lines[each.line].push(Order{each.time, each.id});
            } else {
                lines[each.line].push(Ack{each.time, -each.id}, live::numbered{each.number});
            }
        }
        loop.wait(6s);
    }

private:
    bool one_in(unsigned chances) { return random_() % chances == 0; }
    nanoseconds up_to(nanoseconds most) {
        return nanoseconds{static_cast<std::int64_t>(random_() % static_cast<std::uint64_t>(most.count()))};
    }

    // The line of orders keeps their order, as TCP does, so they come in bursts. The others do not.
    void send(std::size_t line, nanoseconds time, nanoseconds lag, int sent_id, int number) {
        nanoseconds arrives = time + up_to(one_in(10) ? most_delay_ : 2ms);
        if (line == 0) arrives = latest_order_ = std::max(arrives, latest_order_);
        packets_.push_back({arrives, line, at(time - lag), sent_id, number});
    }

    std::mt19937_64 random_;
    nanoseconds most_delay_;
    nanoseconds latest_order_{};
    std::vector<packet> packets_;
};

// VIGIL_LIVE_SEEDS asks for a longer search.
unsigned seeds() {
    const char* const wanted = std::getenv("VIGIL_LIVE_SEEDS");
    return wanted != nullptr ? static_cast<unsigned>(std::stoul(wanted)) : 25;
}

}  // namespace

TEST_CASE("jitter, loss on one line, lag, silence, pauses, clock steps and wild stamps leave the true matches") {
    for (unsigned seed = 1; seed <= seeds(); ++seed) {
        CAPTURE(seed);
        recording tape;
        host loop;
        loop.feeds.journal_to(tape.journal);
        simulation world{seed, 240ms};
        world.run(loop);
        CHECK(loop.target.unacked == world.unacked);
        CHECK(loop.target.taken.size() == 2 * simulation::orders);
        CHECK(loop.late.empty());
        CHECK(loop.gaps.empty());
        CHECK(std::ranges::count(loop.wild, 0) == std::ssize(loop.wild));
        tape.check_replay_against(loop.target);
    }
}

TEST_CASE("with delays beyond the settings, no event is lost in silence and the replay still agrees") {
    std::size_t late = 0;
    for (unsigned seed = 1; seed <= seeds(); ++seed) {
        CAPTURE(seed);
        recording tape;
        host loop{{.hold = seed % 4 * 10ms,
                   .grace = seed % 3 * 10ms,
                   .capacity = seed % 32 + 1,
                   .take_late_as_now = seed % 2 == 0}};
        loop.feeds.journal_to(tape.journal);
        simulation{seed, 600ms}.run(loop);
        loop.feeds.finish();

        ids all = loop.target.taken;
        for (const ids* strays : {&loop.late, &loop.wild}) all.insert(all.end(), strays->begin(), strays->end());
        std::erase(all, 0);
        std::ranges::sort(all);
        all.erase(std::ranges::unique(all).begin(), all.end());
        CHECK(all.size() == 2 * simulation::orders);
        tape.check_replay_against(loop.target);
        late += loop.late.size();
    }
    CHECK(late > 0);
}
