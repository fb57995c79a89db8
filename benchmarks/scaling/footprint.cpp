// The heap that the yardstick's workloads take for a key, beside that of `plain`.
#include <plain.hpp>

#include "../workloads.hpp"
#include "stream.hpp"

namespace {

// Every row opens an attempt, or joins a window. They come at one time, and each is cheaper than the one before.
double bytes_per_key(char type, std::int64_t rows_per_key, const auto& take) {
    constexpr std::uint32_t keys = 100'000;
    const double before = scaling::heap_bytes();
    yardstick::Row row{0, 0, 0, 0, 0, 10'000, 900, type, 'B'};
    for (std::int64_t round = 0; round < rows_per_key; ++round, --row.price) {
        for (row.symbol = 0; row.symbol < keys; ++row.symbol) {
            row.trader = row.symbol;
            row.id = ++row.seq;
            take(row);
        }
    }
    return (scaling::heap_bytes() - before) / keys;
}

template <class Plain, char Type>
void add_footprint(const std::string& name, auto make_rule) {
    const auto measure = [make_rule](benchmark::State& state) {
        for ([[maybe_unused]] auto pass : state) {
            yardstick::Result found;
            Plain plain;
            vigil::engine detector{make_rule(found)};
            state.counters["plain"] = bytes_per_key(Type, state.range(0), [&](auto& row) { plain.on(row, found); });
            state.counters["Vigil"] =
                bytes_per_key(Type, state.range(0), [&](auto& row) { market::feed<Type>(row, detector); });
        }
    };
    benchmark::RegisterBenchmark(("bytes per key: " + name).c_str(), measure)->Arg(1)->Arg(9)->Iterations(1);
}

[[maybe_unused]] const bool footprints_added = [] {
    using namespace yardstick::plain;
    add_footprint<NewsJump, 'N'>("news_jump", workloads::news_jump);
    add_footprint<Unacked, 'O'>("unacked", workloads::unacked);
    add_footprint<CancelBurst, 'C'>("cancel_burst", workloads::cancel_burst);
    add_footprint<QuietSymbol, 'T'>("quiet_symbol", workloads::quiet_symbol);
    add_footprint<VShape, 'T'>("v_shape", workloads::v_shape);
    add_footprint<VwapBreak, 'T'>("vwap_break", workloads::vwap_break);
    add_footprint<Spoof, 'O'>("spoof", workloads::spoof);
    add_footprint<PriceAlert, 'L'>("price_alert", workloads::price_alert);
    return true;
}();

}  // namespace
