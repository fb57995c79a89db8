// The little that a reader needs to know of FIX's fields.
#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string_view>
#include <utility>

#include "../ascii.hpp"

namespace vigil::record::detail {

// No field has tag 0, so it stands for what a logger wrote in front of the message.
inline constexpr std::size_t prefix_tag = 0;
inline constexpr std::size_t body_length_tag = 9;
inline constexpr std::size_t checksum_tag = 10;
inline constexpr std::size_t greatest_tag = 999'999;

inline std::optional<std::size_t> tag_named(std::string_view name) {
    // clang-format off
    static constexpr std::pair<std::string_view, std::size_t> fields[] = {
        {"prefix", prefix_tag}, {"time", 52},        {"type", 35},
        {"Account", 1},         {"AvgPx", 6},        {"BeginString", 8},    {"ClOrdID", 11},      {"CumQty", 14},
        {"Currency", 15},       {"ExecID", 17},      {"LastMkt", 30},       {"LastPx", 31},       {"LastQty", 32},
        {"LastShares", 32},     {"MsgSeqNum", 34},   {"MsgType", 35},       {"OrderID", 37},      {"OrderQty", 38},
        {"OrdStatus", 39},      {"OrdType", 40},     {"OrigClOrdID", 41},   {"PossDupFlag", 43},  {"Price", 44},
        {"SecurityID", 48},     {"SenderCompID", 49}, {"SenderSubID", 50},  {"SendingTime", 52},  {"Side", 54},
        {"Symbol", 55},         {"TargetCompID", 56}, {"TargetSubID", 57},  {"Text", 58},         {"TimeInForce", 59},
        {"TransactTime", 60},   {"StopPx", 99},      {"ExDestination", 100}, {"BidPx", 132},      {"OfferPx", 133},
        {"BidSize", 134},       {"OfferSize", 135},  {"ExecType", 150},     {"LeavesQty", 151},   {"SecurityType", 167},
        {"SecurityExchange", 207}};
    // clang-format on
    for (const auto& [known, tag] : fields) {
        if (equal_as_names(known, name)) return tag;
    }
    return std::nullopt;
}

// A data field may hold any byte, so the field before it gives its length. This is that field's tag, or 0.
inline std::size_t length_tag_of(std::size_t tag) {
    static constexpr auto lengths = [] {
        std::array<unsigned short, 1405> table{};
        table[89] = 93;
        for (const unsigned data : {91U, 96U, 213U, 349U, 351U, 353U, 355U, 357U, 359U, 361U, 363U, 365U, 446U, 619U,
                                    622U, 1185U, 1402U, 1404U}) {
            table[data] = static_cast<unsigned short>(data - 1);
        }
        return table;
    }();
    return tag < lengths.size() ? lengths[tag] : 0;
}

}  // namespace vigil::record::detail
