#!/usr/bin/env bash
# Compiles at -O2 the README's first example and six rules, beside the yardstick's by_hand.cpp, and then ever longer
# patterns and ever more rules. CXX names the compiler.
set -euo pipefail

here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT

# cost_of SOURCE RUNS: the least CPU time in seconds, and the peak memory in MiB.
cost_of() {
    rm -f "$scratch/costs"
    for _ in $(seq "$2"); do
        command time -a -o "$scratch/costs" -f '%U %S %M' \
            "${CXX:-g++}" -std=c++20 -O2 -I"$here/../include" -I"$here/yardstick" -c "$1" -o "$scratch/out.o" || return
    done
    awk 'NR == 1 || $1 + $2 < least { least = $1 + $2 } END { print least, $3 / 1024 }' "$scratch/costs"
}

# program_with RULES
program_with() {
    cat <<SOURCE
#include <vigil/vigil.hpp>
using namespace vigil;
using namespace std::chrono_literals;
struct Order { timestamp time; int id; int qty; };
struct Fill { timestamp time; int id; int qty; };
constexpr auto id = field<&Order::id, &Fill::id>;
constexpr auto qty = field<&Order::qty, &Fill::qty>;
int matches_in(const Order& order, const Fill& fill) {
    int matches = 0;
    engine detector{$1};
    detector.push(order);
    detector.push(fill);
    return matches;
}
SOURCE
}

rule_of() { echo "rule(\"$1\", $2).per(id).then([&](const auto&) { ++matches; })"; }

# Each step has an indexed condition and a deadline.
steps() {
    local kinds=(Fill Order) before='event<Order, "1">' step
    local all=$before
    for i in $(seq 2 "$1"); do
        step="event<${kinds[i % 2]}, \"$i\">"
        all+=", $step.where(${step}[qty] > ${before}[qty]).within(1s)"
        before=$step
    done
    program_with "$(rule_of long "sequence($all)")"
}

# Each rule is of a type of its own, so that they share no code.
rules() {
    program_with "$(for i in $(seq "$1"); do
        rule_of "$i" "sequence(event<Order, \"order $i\">, not_within(1s, event<Fill, \"fill $i\">))"
    done | paste -sd,)"
}

# growth GENERATOR SIZE...
growth() {
    local size cost
    for size in "${@:2}"; do
        "$1" "$size" >"$scratch/grown.cpp"
        cost=$(cost_of "$scratch/grown.cpp" 1)
        echo "$size $cost"
    done | awk -v what="$1" '{
        printf "%-5s %-8d %6.2f s %5.0f MiB", what, $1, $2, $3
        if (NR > 1) printf "  each adds %.2f s and %.1f MiB", ($2 - seconds) / ($1 - size), ($3 - memory) / ($1 - size)
        print ""; fflush()
        size = $1; seconds = $2; memory = $3
    }'
}

awk '/^```cpp/ { inside = 1; next } inside && /^```/ { exit } inside' "$here/../README.md" >"$scratch/readme.cpp"
for source in "$here/yardstick/by_hand.cpp" "$scratch/readme.cpp" "$here/six_rules.cpp"; do
    cost=$(cost_of "$source" 3)
    echo "${source##*/} $cost"
done | awk 'NR == 1 { by_hand = $2 } { printf "%-14s %6.2f s %5.0f MiB  %.2fx\n", $1, $2, $3, $2 / by_hand; fflush() }'

growth steps 2 10 20
growth rules 1 10 100
