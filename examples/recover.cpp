// Runs the demo's rules over a LOBSTER file so that it can be killed at any moment: recover FILE FOLDER.
// With no arguments it shows that, on a child process and a generated sample.
#include <fmt/core.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <filesystem>
#include <functional>
#include <map>
#include <stdexcept>
#include <string>
#include <vigil/durable.hpp>

#include "demo/rules.hpp"
#include "demo/sample.hpp"

// The journal holds every input, and these move the clock.
namespace lobster {
BOOST_DESCRIBE_STRUCT(Other, (), (time, id, shares, price, side))
}

namespace {

using namespace demo;
namespace fs = std::filesystem;

void watch(record::source file, const fs::path& where, const std::function<void(std::uint64_t)>& after_row = {}) {
    durable::folder folder{where, {.snapshot_bytes = 1 << 20}};  // small, so that a short file has snapshots too
    const auto alerts = folder.add_output("alerts", durable::jsonl_file(where / "alerts.jsonl"));

    // They are saved with the engine, so a replay must count too.
    std::map<std::string, std::uint64_t> totals;
    const auto kept = [&](const auto& rule) {
        return rule.then(alerts).then([&](const auto& m) { ++totals[std::string{m.rule_name()}]; });
    };
    engine detector{kept(fleeting()), kept(resting()), kept(cancel_storm()), kept(markout())};
    durable::engine<Add, PartCancel, Delete, Execution, Other> safe{folder, detector, durable::named("totals", totals)};

    const std::string name = fs::path{file.name()}.filename();
    const durable::source_position done = safe.acknowledged();
    if (done.events != 0 && done.text != name)
        throw std::runtime_error{
            fmt::format("{} holds the state for {}; choose another folder", where.string(), done.text)};
    if (done.events != 0) fmt::print("resuming after row {}\n", done.events);
    safe.skip_to(durable::resume_at{name});

    auto messages = lobster::read(std::move(file));
    std::uint64_t row = 0;
    for (const Message& message : messages) {
        if (++row <= done.events) continue;
        try {
            safe.push(message);
        } catch (const error& problem) {
            if (problem.kind() == error_kind::storage) throw;
            fmt::print(stderr, "{}\n", record::read_error{messages.where(), problem.what()}.what());
        }
        if (after_row) after_row(row);
    }
    if (row < done.events) throw std::runtime_error{fmt::format("{} has fewer rows than it had", name)};
    safe.close();

    fmt::print("\n");
    for (const char* rule : {"fleeting", "resting", "cancel_storm", "markout"})
        fmt::print("{}: {}\n", rule, totals[rule]);
}

// A child watches the sample in silence. It stops at this row, to be killed, or with none runs to the end.
void run_child(const std::string& sample, const fs::path& where, std::uint64_t last_row = 0) {
    std::fflush(stdout);
    const pid_t child = fork();
    if (child == 0) {
        if (std::freopen("/dev/null", "w", stdout) == nullptr) _exit(1);
        watch(record::source::text(sample, "sample"), where, [&](std::uint64_t row) {
            if (row == last_row) std::raise(SIGSTOP);
        });
        _exit(0);
    }
    int status = 0;
    if (child < 0 || waitpid(child, &status, WUNTRACED) < 0 || (last_row != 0 ? !WIFSTOPPED(status) : status != 0))
        throw std::runtime_error{"the child has failed"};
    if (last_row == 0) return;
    kill(child, SIGKILL);
    waitpid(child, nullptr, 0);
    fmt::print("killed a child at row {}\n", last_row);
}

void demonstrate() {
    const std::string sample = lobster::sample();
    const fs::path root = fs::temp_directory_path() / fmt::format("vigil-recover-{}", getpid());
    run_child(sample, root / "unbroken");
    for (const std::uint64_t row : {20'000U, 45'000U, 45'100U, 80'000U}) run_child(sample, root / "killed", row);
    run_child(sample, root / "killed");

    const auto alerts_in = [&](const char* folder) {
        return durable::file_system::real().read(root / folder / "alerts.jsonl", 0, durable::file_system::all);
    };
    if (alerts_in("killed") != alerts_in("unbroken")) throw std::runtime_error{"the alerts differ in " + root.string()};
    fmt::print("the next one finished, and its alerts.jsonl is that of an unbroken run\n");
    watch(record::source::text(sample, "sample"), root / "killed");
    fs::remove_all(root);
}

}  // namespace

int main(int argc, char** argv) try {
    if (argc != 1 && argc != 3) {
        fmt::print(stderr, "usage: recover [FILE FOLDER]\n");
        return 2;
    }
    argc == 1 ? demonstrate() : watch(record::source::file(argv[1]), argv[2]);
} catch (const std::exception& problem) {
    fmt::print(stderr, "recover: {}\n", problem.what());
    return 1;
}
