// Watches Nasdaq order flow, from a LOBSTER message file or a generated sample, with four rules.
#include <fmt/core.h>

#include <cstdio>
#include <string>
#include <utility>
#include <vigil/cli.hpp>

#include "lobster.hpp"
#include "rules.hpp"
#include "sample.hpp"

namespace {

using vigil::record::source;

auto read_messages(source file) {
    auto messages = lobster::read(std::move(file));
    for (const std::string& skipped : messages.preamble()) fmt::print(stderr, "not a row, so skipped: {}\n", skipped);
    return messages;
}

void print_totals(const vigil::cli::summary& totals) {
    const double seconds = totals.took.count();
    fmt::print("\n{} events in {:.1f} ms, reading included: {:.1f} million a second\n\n", totals.events, seconds * 1e3,
               static_cast<double>(totals.events) / seconds / 1e6);
    for (const auto& [name, counts] : totals.rules) fmt::print("{}: {}\n", name, counts.matches);
}

}  // namespace

int main(int argc, char** argv) {
    const vigil::cli::program about{
        .description = "Watches Nasdaq order flow in LOBSTER message files, or with none in a generated sample.",
        .sample = [] { return source::text(lobster::sample(), "sample"); },
        .prints_matches = false,
        .time_column = 1,
        .done = print_totals};
    return vigil::cli::run(argc, argv, about, read_messages,  //
                           demo::fleeting(), demo::resting(), demo::cancel_storm(), demo::markout());
}
