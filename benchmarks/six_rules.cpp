// Six of the yardstick's rules in one engine, for compile_time.sh to compile.
#include <fmt/core.h>

#include "workloads.hpp"

int main(int argc, char** argv) {
    using namespace workloads;
    if (argc != 2) return 2;
    Result found;
    engine detector{news_jump(found),    unacked(found), cancel_burst(found),
                    quiet_symbol(found), spoof(found),   price_alert(found)};
    for (const yardstick::Row& row : yardstick::read_rows(argv[1], "TNLOACF"))
        feed<'T', 'O', 'A', 'C', 'F', 'L', 'N'>(row, detector);
    fmt::print("{} {}\n", found.matches, found.checksum);
}
