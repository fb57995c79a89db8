// Real order books from ../shared/data. A recording that is absent has no events.
#pragma once

#include <cstdint>

#include "flow.hpp"

namespace patterns {

struct BookMessage {
    timestamp time;
    std::uint64_t id;
    double price;
    std::int64_t size;
    Side side;
};
struct Added : BookMessage {};
struct Deleted : BookMessage {};
struct Executed : BookMessage {};

// An hour of Apple on Nasdaq, from LOBSTER's sample.
feed<Added, Deleted, Executed> nasdaq_book();

// Five hours of Bitstamp's BTC/USD.
feed<Added, Deleted> bitstamp_book();

}  // namespace patterns
