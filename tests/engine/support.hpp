// Small events, and a log of what rules report, for tests of the engine.
#pragma once

#include <doctest/doctest.h>
#include <fmt/format.h>

#include <chrono>
#include <optional>
#include <string>
#include <utility>
#include <vigil/vigil.hpp>

namespace support {

using namespace vigil;
using namespace std::chrono_literals;

template <char Letter>
struct Event {
    timestamp time;
    int key = 0;
    int v = 0;
};
using A = Event<'A'>;
using B = Event<'B'>;
using C = Event<'C'>;

struct Halt {
    timestamp time;
    int v = 0;
};

inline constexpr auto a = event<A, "a">;
inline constexpr auto a2 = event<A, "a2">;
inline constexpr auto b = event<B, "b">;
inline constexpr auto c = event<C, "c">;
inline constexpr auto halt = event<Halt, "halt">;
inline constexpr auto key = field<&A::key, &B::key, &C::key>;
inline constexpr auto v = field<&A::v, &B::v, &C::v, &Halt::v>;

constexpr timestamp at(std::int64_t seconds) { return timestamp{std::chrono::seconds{seconds}}; }
inline std::int64_t seconds_of(timestamp time) { return time.time_since_epoch() / 1s; }

// A schedule and a period that, like an exchange's, cover only so much.
struct tens {
    static timestamp next_after(timestamp start) {
        if (start >= at(1000)) throw std::out_of_range{"past the calendar"};
        return at(seconds_of(start) / 10 * 10 + 10);
    }
    static std::string describe() { return "tens"; }
    bool operator==(const tens&) const = default;
};

struct odd_tens {
    static stretch stretch_at(timestamp time) {
        const timestamp until = tens::next_after(time);
        return {seconds_of(until) % 20 == 0, until - 10s, until};
    }
    static std::string describe() { return "odd_tens"; }
    bool operator==(const odd_tens&) const = default;
};

class journal {
public:
    void note(const std::string& entry) { text_ += (text_.empty() ? "" : " ") + entry; }

    // Everything noted since the last call.
    std::string take() { return std::exchange(text_, {}); }

    // A callback that notes `rule@seconds`.
    auto matches() {
        return [this](const auto& m) { note(fmt::format("{}@{}", m.rule_name(), seconds_of(m.time()))); };
    }

    // A callback that notes the values of expressions.
    auto values(auto... expressions) {
        return [this, expressions...](const auto& m) {
            (note(m[exists(expressions)] ? fmt::format("{}", m[expressions]) : "?"), ...);
        };
    }

private:
    std::string text_;
};

inline error error_from(const auto& action) {
    try {
        static_cast<void>(action());
    } catch (const error& problem) {
        return problem;
    }
    FAIL("no error was raised");
    return {error_kind::invalid_rule, {}, {}};
}

inline bool mentions(const std::exception& problem, std::string_view words) {
    return std::string_view{problem.what()}.find(words) != std::string_view::npos;
}

}  // namespace support
