// What a program adds to the command line that all of them share.
#pragma once

#include <chrono>
#include <cstddef>
#include <functional>
#include <string>
#include <vector>
#include <vigil/inspect/counters.hpp>
#include <vigil/record/source.hpp>

namespace vigil::cli {

struct rule_totals {
    std::string name;
    inspect::counters counts{};
};

struct summary {
    std::size_t events = 0;
    std::chrono::duration<double> took{};  // reading included
    std::vector<rule_totals> rules{};
};

struct program {
    std::string description{};                   // heads --help
    std::function<record::source()> sample{};    // read when no file is named; without one, a file is required
    bool prints_matches = true;                  // if not, matches are written only on --format or --output
    std::size_t time_column = 0;                 // named in the message about a row whose time is refused
    std::function<void(const summary&)> done{};  // has the last word, if all went well
};

}  // namespace vigil::cli
