// What a generated rule is written with.
#pragma once

#include <boost/describe/class.hpp>
#include <optional>
#include <span>
#include <utility>
#include <vigil/durable.hpp>

#include "paths.hpp"
#include "session.hpp"

namespace reference {

struct A : Row {};
struct B : Row {};
struct C : Row {};
struct D : Row {};
struct E : Row {};  // always broadcast

BOOST_DESCRIBE_STRUCT(Row, (), (time, key, v, number))
BOOST_DESCRIBE_STRUCT(A, (Row), ())
BOOST_DESCRIBE_STRUCT(B, (Row), ())
BOOST_DESCRIBE_STRUCT(C, (Row), ())
BOOST_DESCRIBE_STRUCT(D, (Row), ())
BOOST_DESCRIBE_STRUCT(E, (Row), ())

template <class... Rules>
using any_engine_of = vigil::durable::any_engine<A, B, C, D, E>;

inline constexpr auto key = vigil::field<&Row::key>;
inline constexpr auto v = vigil::field<&Row::v>;

struct ticks {
    std::chrono::seconds length;

    vigil::timestamp next_after(vigil::timestamp time) const {
        return time - time.time_since_epoch() % length + length;
    }
    static std::string describe() { return "ticks"; }
    bool operator==(const ticks&) const = default;
};

struct odd {
    std::chrono::seconds length;

    vigil::stretch stretch_at(vigil::timestamp time) const {
        const vigil::timestamp until = ticks{length}.next_after(time);
        return {time.time_since_epoch() / length % 2 == 1, until - length, until};
    }
    static std::string describe() { return "odd"; }
    bool operator==(const odd&) const = default;
};

inline void write_binding(const char* name, const Row& row) { write_binding(name, &row); }

template <class Event>
void write_binding(const char* name, std::span<const Event> rows) {
    for (const Row& row : rows) write_binding(name, &row);
}

template <const auto&... Steps>
struct write_match {
    void operator()(const auto& m, std::string_view outcome = "match") const {
        write_ending(outcome, m.time(), m.key());
        (write_binding(std::remove_cvref_t<decltype(Steps)>::name::text.view().data(), m[Steps]), ...);
    }
};

template <const auto&... Steps>
struct write_failure {
    void operator()(const auto& m, vigil::cause why) const { write_match<Steps...>{}(m, to_string(why)); }
};

template <const auto&... Steps>
struct write_warning {
    void operator()(const auto& m) const { write_match<Steps...>{}(m, "warning"); }
};

template <const auto&... Steps>
struct write_report {
    void operator()(const auto& report) const {
        write_ending("report", report.time(), report.key());
        write_figure("count", report.count());
        write_figure("final", report.is_final());
        write_match<Steps...>{}(report.first(), "first");
        write_match<Steps...>{}(report.last(), "last");
    }
};

struct write_end {
    void operator()(const auto& end) const {
        write_ending(to_string(end.cause()), end.time(), end.key());
        write_figure("started", static_cast<std::uint64_t>(end.started().time_since_epoch() / std::chrono::seconds{1}));
        write_figure("matches", end.matches());
        write_figure("unreported", end.unreported());
    }
};

template <template <class...> class Engine, class Rule>
class engine_session final : public session {
public:
    explicit engine_session(const Rule& rule) : paths_(paths_of(rule)), engine_(rule) {
        engine_.on_error([](const vigil::error&) { write_error(); });
        if (!std::is_same_v<Engine<Rule>, vigil::engine<Rule>>) paths_ += " any_engine";
    }

    void push(char type, const Row& row) override {
        const std::optional<vigil::timestamp> soonest = engine_.next_deadline();
        if (type == 'a') engine_.push(A{row});
        if (type == 'b') engine_.push(B{row});
        if (type == 'c') engine_.push(C{row});
        if (type == 'd') engine_.push(D{row});
        if (type == 'e') engine_.push(E{row});
        const std::optional<vigil::timestamp> next = engine_.next_deadline();
        if (has_one_timer_lane<Rule> && soonest && next && *next < *soonest) paths_ += " timer_heap";
    }

    void advance_to(vigil::timestamp time) override { engine_.advance_to(time); }
    std::size_t pending_attempts() override { return engine_.pending_attempts(); }
    std::size_t live_keys() override { return engine_.live_keys(); }
    std::optional<vigil::timestamp> next_deadline() override { return engine_.next_deadline(); }
    void persist(vigil::durable::detail::archive& archive) override { engine_.persist(archive); }
    std::string paths() const override { return paths_; }

private:
    std::string paths_;
    Engine<Rule> engine_;
};

template <template <class...> class Engine, class Rule>
std::unique_ptr<session> run_in(const Rule& rule) {
    return std::unique_ptr<session>{new engine_session<Engine, Rule>{rule}};
}

}  // namespace reference
