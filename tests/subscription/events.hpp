// Events with every kind of field, and random filters on them with a plain statement of what each means.
#pragma once

#include <doctest/doctest.h>

#include <array>
#include <boost/describe.hpp>
#include <cstdint>
#include <functional>
#include <limits>
#include <optional>
#include <random>
#include <string>
#include <vector>
#include <vigil/subscription/interest.hpp>
#include <vigil/vigil.hpp>

namespace shop {

using namespace vigil;
using namespace std::chrono_literals;

enum class Side : std::int8_t { buy = -1, cross, sell };
BOOST_DESCRIBE_ENUM(Side, buy, sell)

struct Lots {
    int count;
};

struct Venue {
    char code[4];
    double fee;
};
BOOST_DESCRIBE_STRUCT(Venue, (), (code, fee))

struct Message {
    timestamp time{};
    std::int64_t id = 0;
};
BOOST_DESCRIBE_STRUCT(Message, (), (time, id))

struct Order : Message {
    std::string topic{};
    double price = 0;
    std::uint64_t qty = 0;
    Side side = Side::buy;
    bool hidden = false;
    Lots lots{};
    std::chrono::milliseconds life{};
    std::optional<Venue> venue{};
    std::vector<Venue> route{};
};
BOOST_DESCRIBE_STRUCT(Order, (Message), (topic, price, qty, side, hidden, lots, life, venue, route))

struct Iceberg : Order {
    int priority = 0;
};
BOOST_DESCRIBE_STRUCT(Iceberg, (Order), (priority))

struct Ack : Message {
    double priority = 0;
};
BOOST_DESCRIBE_STRUCT(Ack, (Message), (priority))

inline constexpr auto order = event<Order, "order">;
inline constexpr auto ack = event<Ack, "ack">;

constexpr timestamp at(int seconds) { return timestamp{std::chrono::seconds{seconds}}; }

inline auto acked() { return rule("acked", sequence(order, repeat(ack).times(2))).per(field<&Message::id>); }

inline std::string refusal(const std::function<void()>& action, error_kind kind = error_kind::refused) {
    try {
        action();
    } catch (const error& problem) {
        CHECK(problem.kind() == kind);
        return problem.what();
    }
    return "no error";
}

#define CHECK_SAYS(text, words) CHECK(doctest::String{(text).c_str()} == doctest::Contains{words})

struct Trial {
    filter content;
    std::function<bool(const Order&)> passes;
};

class Dice {
public:
    Order order(int number) {
        Order made{{at(0), integer()}, text(), real(), natural(), static_cast<Side>(below(3) - 1)};
        made.lots.count = number;
        if (below(3) != 0) made.venue = Venue{"XN", real()};
        return made;
    }

    Trial trial(int depth = 2) {
        if (depth == 0 || below(5) == 0) return comparison();
        const Trial a = trial(depth - 1);
        const Trial b = trial(depth - 1);
        if (below(4) == 0) return {a.content || b.content, [=](const Order& o) { return a.passes(o) || b.passes(o); }};
        return {a.content && b.content, [=](const Order& o) { return a.passes(o) && b.passes(o); }};
    }

    int below(int count) { return static_cast<int>(bits_() % static_cast<unsigned>(count)); }

private:
    // A long double holds every integer and double exactly, on the processors that Vigil is tested on.
    using exact = long double;
    static_assert(std::numeric_limits<exact>::digits >= 64);

    template <class T>
    static bool relate(const T& a, int how, const T& b) {
        return std::array{a == b, a != b, (a < b), a <= b, (a > b), a >= b}.at(static_cast<std::size_t>(how));
    }

    Trial comparison() {
        static const std::array<std::pair<const char*, std::optional<exact> (*)(const Order&)>, 5> numbers{{
            {"id", [](const Order& o) { return std::optional<exact>{o.id}; }},
            {"price", [](const Order& o) { return std::optional<exact>{o.price}; }},
            {"qty", [](const Order& o) { return std::optional<exact>{o.qty}; }},
            {"side", [](const Order& o) { return std::optional<exact>{static_cast<int>(o.side)}; }},
            {"venue.fee", [](const Order& o) { return o.venue ? std::optional<exact>{o.venue->fee} : std::nullopt; }},
        }};
        const int how = below(6);
        const char* const spelling = std::array{"==", "!=", "<", "<=", ">", ">="}.at(static_cast<std::size_t>(how));
        if (const std::string word = text(); below(5) == 0) {
            if (below(4) == 0)
                return {where("topic", "contains", word),
                        [=](const Order& o) { return o.topic.find(word) != std::string::npos; }};
            return {where("topic", spelling, word), [=](const Order& o) { return relate(o.topic, how, word); }};
        }
        const auto& number = pick(numbers);
        const auto with = [&](auto value) -> Trial {
            return {where(number.first, spelling, value), [how, value, read = number.second](const Order& o) {
                        return read(o) && relate(*read(o), how, static_cast<exact>(value));
                    }};
        };
        return below(3) == 0 ? with(integer()) : (below(2) == 0 ? with(real()) : with(natural()));
    }

    template <class T, std::size_t Size>
    const T& pick(const std::array<T, Size>& choices) {
        return choices.at(bits_() % Size);
    }

    std::int64_t integer() {
        static constexpr std::array<std::int64_t, 5> edges{INT64_MIN, INT64_MAX, (1LL << 53) + 1, 1LL << 53,
                                                           -(1LL << 53) - 1};
        return below(4) == 0 ? pick(edges) : below(40) - 20;
    }

    std::uint64_t natural() {
        static constexpr std::array<std::uint64_t, 4> edges{UINT64_MAX, UINT64_MAX - 1, 1ULL << 63U, (1ULL << 53U) + 1};
        return below(4) == 0 ? pick(edges) : bits_() % 20;
    }

    double real() {
        using limits = std::numeric_limits<double>;
        static constexpr std::array edges{
            limits::quiet_NaN(), limits::infinity(), -limits::infinity(), -0.0, 0x1p53, 0x1p63, -0x1p63, 0x1p64, 0.1,
            limits::denorm_min()};
        return below(4) == 0 ? pick(edges) : (below(80) - 40) / 2.0;
    }

    std::string text() {
        static const std::array<std::string, 9> words{
            "", "a", "ab", std::string{"a\0b", 3}, "long prefix 1", "long prefix 2", "long pre", "\xff\xfe", "7"};
        return pick(words);
    }

    std::mt19937 bits_{6};
};

}  // namespace shop
