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

    using sources = std::array<feeds_type::source, 4>;

    static sources add_sources(host& loop) {
        return {loop.feeds.add_source(), loop.feeds.add_source({.name = "A"}), loop.feeds.add_source({.copy_of = "A"}),
                loop.feeds.add_source({.name = "erratic"})};
    }

    void run(host& loop, const std::function<void(sources&)>& before_each_push = {}) {
        sources lines = add_sources(loop);
        for (const packet& each : packets_) {
            if (one_in(150)) {
                loop.feeds.poll();
                loop.clock.advance(300ms + up_to(10s));  // a pause
                loop.wait(up_to(100ms));                 // and readers that are slow to wake
            }
            if (one_in(100)) {
                // A restore cannot tell a step that nobody has seen yet from the time for which it was down.
                if (before_each_push) loop.feeds.poll();
                loop.clock.step(up_to(2h) - 1h);
                if (before_each_push) loop.feeds.poll();
            }
            if (each.arrives > loop.elapsed()) loop.wait_until(each.arrives);
            if (before_each_push) before_each_push(lines);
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

TEST_CASE("a sequencer that is made anew from a snapshot at any moment gives what an unbroken one does") {
    std::size_t held = 0;
    std::size_t in_doubt = 0;
    for (unsigned seed = 1; seed <= seeds() / 2; ++seed) {
        CAPTURE(seed);
        const bool is_harsh = seed % 2 == 0;
        const auto options = is_harsh ? live::sequencer_options{.hold = 30ms, .grace = 10ms, .capacity = 4 * seed}
                                      : live::sequencer_options{};
        const auto run = [&](host& loop, unsigned every) {
            const auto add_filters = [&] {
                loop.feeds.drop_duplicates(5, field<[](const Order& each) { return each.id / 2; }>);
                if (seed % 3 == 0) loop.feeds.thin(50ms, field<[](const Ack& each) { return each.id % 3; }>);
            };
            add_filters();
            unsigned pushes = 0;
            simulation{seed, is_harsh ? 600ms : 240ms}.run(loop, [&](simulation::sources& lines) {
                if (every == 0 || ++pushes % every != 0) return;
                const durable::snapshot taken = durable::save(loop.feeds);
                if (pushes % 5 != 0) loop.renew(options), add_filters();
                if (pushes % 5 == 1 || pushes % 5 == 2) lines = simulation::add_sources(loop);
                durable::restore(loop.feeds, taken);
                if (pushes % 5 > 2) lines = simulation::add_sources(loop);
                REQUIRE(durable::save(loop.feeds).bytes() == taken.bytes());
                held += loop.metrics().held.value();
                in_doubt += loop.metrics().in_doubt.value();
            });
            loop.feeds.finish();
        };
        host unbroken{options};
        run(unbroken, 0);
        host restarted{options};
        run(restarted, seed <= 3 ? 1 : 7);
        CHECK(restarted.target.taken == unbroken.target.taken);
        CHECK(restarted.target.times == unbroken.target.times);
        CHECK(restarted.target.unacked == unbroken.target.unacked);
        CHECK(restarted.late == unbroken.late);
        CHECK(restarted.wild == unbroken.wild);
        CHECK(restarted.gaps == unbroken.gaps);
        CHECK(restarted.polls == unbroken.polls);
    }
    CHECK(held > 1000);
    CHECK(in_doubt > 100);
}
