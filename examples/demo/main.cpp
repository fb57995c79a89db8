// Watches Nasdaq order flow, from a LOBSTER message file or a generated sample, with four rules.
#include <fmt/chrono.h>
#include <fmt/core.h>

#include <chrono>
#include <cstdio>
#include <exception>
#include <vigil/vigil.hpp>

#include "lobster.hpp"
#include "rules.hpp"
#include "sample.hpp"

namespace {

void watch(vigil::record::source input) {
    demo::Alerts alerts;
    auto detector = demo::make_engine(alerts);
    auto messages = lobster::read(std::move(input));
    for (const std::string& skipped : messages.preamble()) fmt::print(stderr, "not a row, so skipped: {}\n", skipped);
    detector.on_error([&](const vigil::error& problem) {
        const bool late = problem.kind() == vigil::error_kind::late_event;
        vigil::record::location where = messages.where();
        where.column = 1;
        throw vigil::record::read_error{where,
                                        late ? "this time is before the last row's; sort the file" : problem.what()};
    });

    std::size_t events = 0;
    const auto start = std::chrono::steady_clock::now();
    for (const lobster::Message& message : messages) {
        detector.push(message);
        ++events;
    }
    const std::chrono::duration<double> took = std::chrono::steady_clock::now() - start;

    fmt::print("\n{} events in {:.1f} ms, reading included: {:.1f} million a second\n\n", events, took.count() * 1e3,
               static_cast<double>(events) / took.count() / 1e6);
    alerts.print_counts();
}

}  // namespace

int main(int argc, char** argv) {
    using vigil::record::source;
    if (argc > 2) {
        fmt::print(stderr, "usage: {} [LOBSTER_MESSAGE_FILE]\n", argv[0]);
        return 2;
    }
    try {
        watch(argc > 1 ? source::file(argv[1]) : source::text(lobster::sample(), "sample"));
    } catch (const std::exception& problem) {
        fmt::print(stderr, "{}\n", problem.what());
        return 1;
    }
}
