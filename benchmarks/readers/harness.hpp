// Times a reader from opening its file to the last event, with the file in the page cache.
#pragma once

#include <benchmark/benchmark.h>
#include <unistd.h>

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <memory>
#include <string>

struct ScratchFile {
    std::filesystem::path path = std::filesystem::temp_directory_path() / ("vigil-bench-" + std::to_string(getpid()));

    ScratchFile() = default;
    ScratchFile(const ScratchFile&) = delete;
    ~ScratchFile() { std::filesystem::remove(path); }
};

inline auto open_stream(const std::filesystem::path& file, const char* mode) {
    return std::unique_ptr<std::FILE, int (*)(std::FILE*)>{std::fopen(file.c_str(), mode), std::fclose};
}

inline void report(benchmark::State& state, std::int64_t rows, std::int64_t bytes) {
    using benchmark::Counter;
    state.counters["per_row"] = {static_cast<double>(rows), Counter::kIsIterationInvariantRate | Counter::kInvert};
    state.SetBytesProcessed(state.iterations() * bytes);
}

// read(path, consume) must call consume once for each of the rows.
void time_reading(benchmark::State& state, const std::string& contents, std::int64_t rows, auto read) {
    const ScratchFile file;
    std::ofstream{file.path, std::ios::binary} << contents;

    std::int64_t consumed = 0;
    while (state.KeepRunning()) {
        read(file.path, [&](const auto& event) {
            benchmark::DoNotOptimize(&event);
            ++consumed;
        });
    }
    if (consumed != rows * state.iterations()) state.SkipWithError("the reader lost rows");
    report(state, rows, std::ssize(contents));
}

inline void small_and_large(benchmark::internal::Benchmark* family) {
    family->Arg(10'000)->Arg(1'000'000)->Unit(benchmark::kMillisecond);
}
