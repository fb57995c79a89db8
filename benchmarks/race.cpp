// Times Vigil beside the yardstick's hand-written detectors, and fails unless all three find the same matches.
//
//   vigil_bench STREAM.csv [WORKLOAD]   prints: workload matches checksum events vigil_ns plain_ns tuned_ns
//   vigil_bench --summary STREAM.csv... the same for each stream, and then the geometric means

#include <fmt/core.h>

#include <cmath>
#include <cstdio>
#include <exception>
#include <span>
#include <string_view>
#include <vector>

#include "lineup.hpp"

namespace {

using contest::Result;

class race {
public:
    explicit race(std::string_view chosen) : chosen_(chosen) {}

    void run_on(const char* path) {
        stream_ = yardstick::read_rows(path, "TNLOACF");
        contest::for_each_workload([&](std::string_view name, auto workload, auto... make_rules) {
            run(name, workload, [=](Result& out) { return vigil::engine{make_rules(out)...}; });
        });
    }

    void summarise() const {
        fmt::print("geometric mean against plain, without `all`: vigil {:.2f}x, tuned {:.2f}x\n",
                   std::exp(vigil_logs_ / singles_), std::exp(tuned_logs_ / singles_));
    }

    bool ran() const { return ran_; }
    bool agreed() const { return agreed_; }

private:
    template <class Plain, class Tuned, char... Letters>
    void run(std::string_view name, contest::entry<Plain, Tuned, Letters...>, auto make_engine) {
        if (!chosen_.empty() && chosen_ != name) return;
        ran_ = true;
        const contest::rows stream = contest::only<Letters...>(stream_);
        if (stream.empty()) return fmt::print("{:<13} has no rows in this stream\n", name);

        contest::timing vigil;
        contest::timing plain;
        contest::timing tuned;
        for (int pass = 0; pass < contest::passes; ++pass) {
            contest::time_vigil<Letters...>(stream, vigil, make_engine);
            contest::time_by_hand<Plain>(stream, plain);
            contest::time_by_hand<Tuned>(stream, tuned);
        }
        const bool agree = vigil.result == plain.result && vigil.result == tuned.result;
        agreed_ = agreed_ && agree;
        fmt::print("{:<13} {:>8} {:>20} {:>8} {:>7.2f} {:>7.2f} {:>7.2f}{}\n", name, vigil.result.matches,
                   vigil.result.checksum, stream.size(), vigil.ns_per_event, plain.ns_per_event, tuned.ns_per_event,
                   agree ? "" : " DISAGREE");
        static_cast<void>(std::fflush(stdout));
        if (name == "all") return;
        vigil_logs_ += std::log(plain.ns_per_event / vigil.ns_per_event);
        tuned_logs_ += std::log(plain.ns_per_event / tuned.ns_per_event);
        ++singles_;
    }

    std::string_view chosen_;
    contest::rows stream_;
    double vigil_logs_ = 0;
    double tuned_logs_ = 0;
    int singles_ = 0;
    bool ran_ = false;
    bool agreed_ = true;
};

int run(std::span<char*> arguments) {
    const bool summary = !arguments.empty() && std::string_view{arguments[0]} == "--summary";
    if (arguments.size() < (summary ? 2U : 1U) || (!summary && arguments.size() > 2)) {
        fmt::print(stderr, "usage: vigil_bench STREAM.csv [WORKLOAD] | --summary STREAM.csv...\n");
        return 2;
    }
    race timed{!summary && arguments.size() == 2 ? arguments[1] : ""};
    for (const char* path : summary ? arguments.subspan(1) : arguments.first(1)) {
        if (summary) fmt::print("# {}\n", path);
        timed.run_on(path);
    }
    if (!timed.ran()) {
        fmt::print(stderr, "there is no workload named {}; benchmarks/yardstick/README.md lists them\n", arguments[1]);
        return 2;
    }
    if (summary) timed.summarise();
    return timed.agreed() ? 0 : 1;
}

}  // namespace

int main(int argc, char** argv) {
    try {
        return run({argv + 1, argv + argc});
    } catch (const std::exception& problem) {
        fmt::print(stderr, "{}\n", problem.what());
        return 1;
    }
}
