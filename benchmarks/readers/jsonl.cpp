// The JSON Lines reader beside a loop written by hand for simdjson, on trades in Binance's form.
#include <vigil/record/jsonl.hpp>

#include <fmt/core.h>
#include <simdjson.h>

#include <random>

#include "harness.hpp"

namespace {

using namespace vigil::record;
using std::chrono::milliseconds;
using std::filesystem::path;

struct Trade {
    vigil::timestamp time;
    std::string symbol;
    std::uint64_t id;
    double price, quantity;
    bool buyer_made;
};

std::string make_file(std::int64_t rows) {
    std::mt19937_64 random{1};
    std::string text;
    std::uint64_t time = 1'723'161'255'343;
    for (std::int64_t row = 0; row < rows; ++row) {
        time += random() % 50;
        text += fmt::format(R"({{"stream":"btcusdt@trade","data":{{"e":"trade","E":{},"s":"BTCUSDT","t":{},)"
                            R"("p":"{:.8f}","q":"{:.8f}","T":{},"m":{},"M":true}}}})"
                            "\n",
                            time + 1, 3'735'683'259 + row, 61'800 + static_cast<double>(random() % 9'000) / 100,
                            static_cast<double>(random() % 90'000) / 100'000, time, random() % 2 == 0);
    }
    return text;
}

struct Vigil {
    void operator()(const path& file, auto consume) const {
        const auto layout =
            columns<Trade>(column<&Trade::time>("data.T", unix_time<milliseconds>{}), column<&Trade::symbol>("data.s"),
                           column<&Trade::id>("data.t"), column<&Trade::price>("data.p"),
                           column<&Trade::quantity>("data.q"), column<&Trade::buyer_made>("data.m"));
        for (const Trade& trade : read_jsonl(file, layout)) consume(trade);
    }
};

// At its best: the whole file as one stream, and the fields in the order that the file has them. On one thread.
struct Simdjson {
    void operator()(const path& file, auto consume) const {
        const simdjson::padded_string text = simdjson::padded_string::load(file.string());
        simdjson::ondemand::parser parser;
        parser.threaded = false;
        simdjson::ondemand::document_stream documents = parser.iterate_many(text);
        Trade trade;
        for (auto document : documents) {
            simdjson::ondemand::object data = document["data"].get_object();
            trade.symbol = data.find_field("s").get_string().value();
            trade.id = data.find_field("t").get_uint64();
            trade.price = data.find_field("p").get_double_in_string();
            trade.quantity = data.find_field("q").get_double_in_string();
            trade.time = vigil::timestamp{milliseconds{data.find_field("T").get_int64().value()}};
            trade.buyer_made = data.find_field("m").get_bool();
            consume(trade);
        }
    }
};

template <class Reader>
void jsonl(benchmark::State& state) {
    time_reading(state, make_file(state.range()), state.range(), Reader{});
}

BENCHMARK_TEMPLATE(jsonl, Vigil)->Apply(small_and_large);
BENCHMARK_TEMPLATE(jsonl, Simdjson)->Apply(small_and_large);

}  // namespace
