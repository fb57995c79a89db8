// The journal beside fread and fwrite of the same bytes, with a call for each event and with a call for each 64 KiB.
#include <vigil/record/journal.hpp>

#include <boost/describe/class.hpp>

#include <algorithm>
#include <vector>

#include "harness.hpp"

namespace {

using namespace vigil::record;
using std::filesystem::path;

struct Order {
    vigil::timestamp time;
    std::uint64_t id;
    char symbol[8];
    double price;
    std::uint32_t shares;
    char side;
};
BOOST_DESCRIBE_STRUCT(Order, (), (time, id, symbol, price, shares, side))

void write_orders(sink output, std::int64_t rows) {
    journal_writer<Order> journal{std::move(output)};
    for (std::int64_t row = 0; row < rows; ++row) {
        const auto id = static_cast<std::uint32_t>(row);
        journal.push(Order{vigil::timestamp{std::chrono::microseconds{row}}, id, "AAPL", 585.33, id % 500, 'B'});
    }
}

std::string make_file(std::int64_t rows) {
    std::string bytes;
    write_orders(sink::text(bytes), rows);
    return bytes;
}

struct Vigil {
    static void write(const path& file, std::int64_t rows, std::string_view /*bytes*/) { write_orders(file, rows); }

    static void read(const path& file, std::int64_t /*rows*/, std::size_t /*size*/) {
        for (const auto& entry : read_journal<Order>(file)) benchmark::DoNotOptimize(&entry);
    }
};

template <bool EachEvent>
struct Stdio {
    static std::size_t piece(std::int64_t rows, std::size_t size) {
        return EachEvent ? size / static_cast<std::size_t>(rows) : 64 * 1024;
    }

    static void write(const path& file, std::int64_t rows, std::string_view bytes) {
        const auto stream = open_stream(file, "wb");
        const std::size_t size = piece(rows, bytes.size());
        while (!bytes.empty())
            bytes.remove_prefix(std::fwrite(bytes.data(), 1, std::min(size, bytes.size()), stream.get()));
    }

    static void read(const path& file, std::int64_t rows, std::size_t size) {
        const auto stream = open_stream(file, "rb");
        std::vector<char> bytes(piece(rows, size));
        while (std::fread(bytes.data(), 1, bytes.size(), stream.get()) != 0) benchmark::DoNotOptimize(bytes.data());
    }
};
using StdioByEvent = Stdio<true>;
using StdioInBulk = Stdio<false>;

template <class Way>
void journal_read(benchmark::State& state) {
    const std::string bytes = make_file(state.range());
    const ScratchFile file;
    write_orders(file.path, state.range());
    while (state.KeepRunning()) Way::read(file.path, state.range(), bytes.size());
    report(state, state.range(), std::ssize(bytes));
}

template <class Way>
void journal_write(benchmark::State& state) {
    const std::string bytes = make_file(state.range());
    while (state.KeepRunning()) {
        const ScratchFile file;
        Way::write(file.path, state.range(), bytes);
        state.PauseTiming();  // for the removal, which is no part of writing
        std::filesystem::remove(file.path);
        state.ResumeTiming();
    }
    report(state, state.range(), std::ssize(bytes));
}

BENCHMARK_TEMPLATE(journal_read, Vigil)->Apply(small_and_large);
BENCHMARK_TEMPLATE(journal_read, StdioByEvent)->Apply(small_and_large);
BENCHMARK_TEMPLATE(journal_read, StdioInBulk)->Apply(small_and_large);
BENCHMARK_TEMPLATE(journal_write, Vigil)->Apply(small_and_large);
BENCHMARK_TEMPLATE(journal_write, StdioByEvent)->Apply(small_and_large);
BENCHMARK_TEMPLATE(journal_write, StdioInBulk)->Apply(small_and_large);

}  // namespace
