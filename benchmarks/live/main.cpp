// vigil_bench_live [push [STREAM.csv...] | runner | sequencer]
#include <fmt/core.h>

#include <cstdio>
#include <exception>
#include <string_view>
#include <vector>

#include "measures.hpp"

int main(int argc, char** argv) {
    const std::string_view chosen = argc > 1 ? argv[1] : "";
    if (!chosen.empty() && chosen != "push" && chosen != "runner" && chosen != "sequencer") {
        fmt::print(stderr, "usage: vigil_bench_live [push [STREAM.csv...] | runner | sequencer]\n");
        return 2;
    }
    std::vector<const char*> streams{STREAM_FOLDER "/narrow.csv", STREAM_FOLDER "/wide.csv"};
    if (argc > 2) streams.assign(argv + 2, argv + argc);
    try {
        if (chosen.empty() || chosen == "push") {
            for (const char* path : streams) time_pushes(path);
        }
        if (chosen.empty() || chosen == "runner") time_runner();
        if (chosen.empty() || chosen == "sequencer") time_sequencer();
    } catch (const std::exception& problem) {
        fmt::print(stderr, "{}\n", problem.what());
        return 1;
    }
}
