// Counts the rows of a LOBSTER message file, or of a generated sample.
#include <fmt/core.h>

#include <cstdio>
#include <iterator>

#include "lobster.hpp"
#include "sample.hpp"

int main(int argc, char** argv) {
    using vigil::record::source;
    try {
        auto messages = lobster::read(argc > 1 ? source::file(argv[1]) : source::text(lobster::sample(), "sample"));
        fmt::print("rows: {}\n", std::ranges::distance(messages));
    } catch (const vigil::record::read_error& error) {
        fmt::print(stderr, "{}\n", error.what());
        return 1;
    }
}
