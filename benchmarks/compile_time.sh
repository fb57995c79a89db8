#!/usr/bin/env bash
# Compiles the README's first example and six rules at -O2, beside the yardstick's by_hand.cpp. CXX names the compiler.
set -euo pipefail

here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT
awk '/^```cpp/ { inside = 1; next } inside && /^```/ { exit } inside' "$here/../README.md" >"$scratch/readme.cpp"

# The least CPU time of three runs, in seconds.
seconds_for() {
    local TIMEFORMAT='%U %S'
    for _ in 1 2 3; do
        { time "${CXX:-g++}" -std=c++20 -O2 -I"$here/../include" -I"$here/yardstick" -c "$1" -o "$scratch/out.o" 2>&3; } 3>&2 2>&1
    done | awk 'NR == 1 || $1 + $2 < least { least = $1 + $2 } END { print least }'
}

by_hand=$(seconds_for "$here/yardstick/by_hand.cpp")
printf '%-14s %5.2f s\n' by_hand.cpp "$by_hand"
for source in "$scratch/readme.cpp" "$here/six_rules.cpp"; do
    seconds=$(seconds_for "$source")
    awk -v name="${source##*/}" -v own="$seconds" -v base="$by_hand" 'BEGIN { printf "%-14s %5.2f s  %.2fx\n", name, own, own / base }'
done
