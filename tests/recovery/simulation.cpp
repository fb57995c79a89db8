// Crashes a host again and again on a fake disk. VIGIL_RECOVERY_SEED=N runs one seed again.
#include <cstdlib>

#include "desk.hpp"

namespace recovery {
namespace {

class simulation {
public:
    std::size_t crashes = 0;

    explicit simulation(std::uint64_t seed, const std::string& ignored_syncs = {})
        : random_(seed), disk_(seed), script_(script_of(seed, 40)), expected_(script_) {
        disk_.ignored_syncs = ignored_syncs;
    }

    // Throws at the first thing that is wrong.
    void run() {
        for (bool is_done = false; !is_done; ++crashes) {
            disk_.restart();
            disk_.fail_at_step(1 + roll(roll(4) == 0 ? 120 : 40), roll(3) != 0);
            try {
                live();
                is_done = true;
            } catch (const error& thrown) {
                if (thrown.kind() != error_kind::storage || !disk_.has_failed()) throw;
            }
            if (roll(3) != 0) disk_.cut_power();
        }
        disk_.restart();
        live();
    }

private:
    std::uint64_t roll(std::uint64_t sides) { return random_() % sides; }

    static void require(bool holds, const char* problem) {
        if (!holds) throw std::logic_error{problem};
    }

    void live() {
        durable::folder_options options{.snapshot_bytes = 500 + roll(4000), .reach = roll(2) * 10s, .files = &disk_};
        options.commit_every = roll(3) == 0 ? std::optional{0s} : std::nullopt;
        options.restore.notify = [](const std::string&) {};
        host process{"/state", options};
        process.ear.outlets.push_back(process.home.add_output("own", std::make_unique<list_output>(own_output_)));
        safe_engine& safe = process.start();

        require(safe.acknowledged().number >= acknowledged_, "an input that was acknowledged is lost");
        compare(process);
        for (std::size_t next = safe.acknowledged().number; next < script_.size(); ++next) {
            give(script_[next], safe, process.detector, durable::resume_at{next + 1});
            if (roll(3) == 0) safe.commit();
            if (roll(20) == 0) take_snapshot(safe);
            acknowledged_ = safe.acknowledged().number;
        }
        safe.close();
        acknowledged_ = safe.acknowledged().number;
        compare(process);
    }

    // Once in a run, the newest snapshot rots.
    void take_snapshot(safe_engine& safe) {
        safe.take_snapshot();
        if (roll(2) == 0 || std::exchange(has_rotted_, true)) return;
        const std::string newest = disk_.ending_with(".snapshot").back();
        std::string bytes = disk_.bytes_of(newest);
        bytes[bytes.size() / 2] ^= 1;
        disk_.overwrite(newest, bytes);
    }

    // The outputs hold exactly the matches of the acknowledged inputs: none is early, missing or doubled.
    void compare(const host& process) const {
        const std::size_t position = process.safe->acknowledged().number;
        const std::size_t count = expected_.matches_before.at(position);
        require(disk_.bytes_of("/state/alerts.jsonl") == expected_.lines_before(position), "the file differs");
        require(std::ranges::equal(own_output_, std::span{expected_.matches}.first(count)), "the list differs");
        require(std::cmp_equal(process.ear.total, count), "the host's total differs");
        for (const std::string& each : process.ear.heard_again)
            require(std::ranges::find(own_output_, each) != own_output_.end(), "a replay gave a match another id");
    }

    std::mt19937_64 random_;
    fake_disk disk_;
    std::vector<input> script_;
    unbroken_run expected_;
    std::vector<std::string> own_output_;
    std::uint64_t acknowledged_ = 0;
    bool has_rotted_ = false;
};

// What went wrong, if anything.
std::string trouble_with(simulation& trial) {
    try {
        trial.run();
        return {};
    } catch (const std::exception& problem) {
        return fmt::format("after {} crashes, {}", trial.crashes, problem.what());
    }
}

TEST_CASE("after each crash, all is as in an unbroken run") {
    const char* const chosen = std::getenv("VIGIL_RECOVERY_SEED");
    std::size_t crashes = 0;
    for (std::uint64_t seed = chosen != nullptr ? std::stoull(chosen) : 1; crashes <= VIGIL_CRASHES; ++seed) {
        simulation trial{seed};
        INFO("VIGIL_RECOVERY_SEED=", seed);
        REQUIRE_EQ(trouble_with(trial), "");
        if (chosen != nullptr) break;
        crashes += trial.crashes;
    }
}

TEST_CASE("the simulation catches each sync that is removed, and fails in the same way from the same seed") {
    for (const std::string removed : {".journal", ".journal.partial", ".snapshot.partial", ".jsonl", "/"}) {
        INFO("without the syncs of ", removed);
        std::string trouble;
        std::uint64_t seed = 0;
        while (trouble.empty() && seed < 20) {
            simulation trial{++seed, removed};
            trouble = trouble_with(trial);
        }
        CHECK_NE(trouble, "");
        simulation again{seed, removed};
        CHECK_EQ(trouble_with(again), trouble);
    }
}

}  // namespace
}  // namespace recovery
