// The host's own values, and the state of a user's operator.
#include <boost/hana/adapt_adt.hpp>

#include <cstring>
#include <deque>
#include <limits>
#include <map>
#include <set>
#include <variant>

#include "support.hpp"

namespace floor_watch {

struct by_function {
    int held = 0;
};

}  // namespace floor_watch

BOOST_HANA_ADAPT_ADT(floor_watch::by_function, (held, [](const auto& from) { return from.held; }));

namespace floor_watch {
namespace {

class account {
public:
    explicit account(int opening = 0) : balance_(opening) {}
    void persist(auto& archive) { archive(balance_); }
    bool operator==(const account&) const = default;

private:
    int balance_;
};

struct books {
    std::int64_t least = 0;
    std::uint64_t most = 0;
    float ratio = 0;
    bool open = false;
    std::optional<Side> side;
    std::chrono::milliseconds wait{};
    std::array<int, 2> pair{};
    std::map<std::string, std::deque<timestamp>> times;
    std::set<std::pair<char, int>> seen;
    std::vector<std::variant<int, account>> mixed;

    bool operator==(const books&) const = default;
};

template <class After>
After carried(auto before) {
    After after{};
    durable::restore(durable::named("value", after), durable::save(durable::named("value", before)));
    return after;
}

TEST_CASE("plain structs and containers need no description") {
    const books full{std::numeric_limits<std::int64_t>::min(),
                     std::numeric_limits<std::uint64_t>::max(),
                     -0.1F,
                     true,
                     Side::sell,
                     -3ms,
                     {-1, 256},
                     {{std::string{"a\0b", 3}, {at(1), timestamp::max()}}, {"", {}}},
                     {{'x', 1}, {'\0', 2}},
                     {7, account{-9}}};
    CHECK(carried<books>(full) == full);
    CHECK(carried<books>(books{}) == books{});
}

enum class Reordered { hold, sell, buy };
BOOST_DESCRIBE_ENUM(Reordered, hold, sell, buy)

TEST_CASE("a value may change its type while it stays the same value") {
    CHECK(carried<std::int8_t>(std::uint64_t{127}) == 127);
    CHECK(carried<Reordered>(Side::buy) == Reordered::buy);
    CHECK(says(refusal_of([] { carried<std::int8_t>(128); }), "a number that fits its type"));
    CHECK(says(refusal_of([] { carried<unsigned>(-1); }), "a whole number"));
    CHECK(says(refusal_of([] { carried<double>(1); }), "a floating number"));
    CHECK(says(refusal_of([] { carried<Side>(Reordered::hold); }), "an enumerator"));
    CHECK(says(refusal_of([] { carried<std::chrono::seconds>(1ms); }), "the same unit"));
    CHECK(says(refusal_of([] { carried<fixed_text<2>>(std::string{"abc"}); }), "text that fits"));
}

TEST_CASE("a value of the host's that does not fit, and may start empty, stays whole as it is") {
    std::pair<int, std::int8_t> totals{1, 2};
    const std::pair saved{7, 1000};
    durable::restore(durable::named("totals", totals), durable::save(durable::named("totals", saved)),
                     {.start_empty = {"totals"}, .notify = {}});
    CHECK(totals == std::pair<int, std::int8_t>{1, 2});
}

struct recent {
    using value_type = int;

    std::array<int, 2> slots{};
    int used = 0;

    auto begin() const { return slots.begin(); }
    auto end() const { return slots.end(); }
};

struct ticks {
    std::int64_t count;
};

#pragma pack(push, 1)
struct packed_quote {
    char venue;
    ticks bid;
    int sizes[2];
};
#pragma pack(pop)
BOOST_DESCRIBE_STRUCT(packed_quote, (), (venue, bid, sizes))

struct nibble {
    unsigned bits : 4;
};

TEST_CASE("a struct is saved by its members, even if it can be iterated, is packed, or has a bit-field") {
    CHECK(carried<recent>(recent{{4, 5}, 2}).used == 2);

    const auto quote = carried<packed_quote>(packed_quote{'N', {-7}, {1, 2}});
    CHECK(std::tuple{+quote.bid.count, +quote.sizes[1]} == std::tuple{-7, 2});

    CHECK(+carried<nibble>(ticks{15}).bits == 15);
    CHECK(says(refusal_of([] { carried<nibble>(ticks{16}); }), "fits its bit-field"));
}

TEST_CASE("members that were never set are saved and restored without harm") {
    enum phase { early, late_on };
    struct state {
        bool done;
        phase reached;
        int kept;
    };
    state before{};
    state after{};
    std::memset(&before, 0xBE, sizeof before);
    std::memset(&after, 0xBE, sizeof after);
    before.kept = 3;
    durable::restore(durable::named("state", after), durable::save(durable::named("state", before)));
    CHECK(after.kept == 3);
}

class exact {
public:
    explicit exact(int value) : value_(value) {}
    auto operator<=>(const exact&) const = default;

private:
    int value_;
};

class secretive {
    int sum_ = 0;

    BOOST_DESCRIBE_CLASS(secretive, (), (), (), (sum_))
};

struct with_exact {
    int count = 0;
    exact last{0};
};
struct described_with_exact {
    exact last{0};
};
BOOST_DESCRIBE_STRUCT(described_with_exact, (), (last))

struct with_union {
    union {
        int whole;
        float real;
    };
};
struct with_constant {
    const int scale = 1;
};

// An aggregate with this state, which only callbacks read. Programs that never save compile its saving too.
template <class State>
void refuses_late() {
    struct holding {
        State state{};

        void persist(vigil::detail::value_archive& archive) { archive(state); }
    };
    CHECK(refusal_of([] { carried<holding>(holding{}); }).kind() == durable::refusal::unsupported);
}

TEST_CASE("what only callbacks read compiles whatever it holds, and is refused if it cannot be saved") {
    refuses_late<secretive>();
    refuses_late<with_exact>();
    refuses_late<described_with_exact>();
    refuses_late<with_union>();
    refuses_late<with_constant>();
    refuses_late<by_function>();
    refuses_late<long double>();

    struct holding_later {
        std::optional<long double> state;

        void persist(vigil::detail::value_archive& archive) {
            archive.rehearse([&] { archive(state); });
        }
    };
    CHECK(refusal_of([] { carried<holding_later>(holding_later{}); }).kind() == durable::refusal::unsupported);

    static constexpr auto newest = view(order).last(2);
    [[maybe_unused]] static constexpr auto lots = field<[](const Order& placed) { return exact{placed.qty}; }>;
    std::int64_t sizes = 0;
    engine detector{rule("sizes", again.where(newest.count() > 0)).global().then([&](const auto& m) {
        sizes = m[newest.distinct_count(lots)];
    })};
    CHECK(says(refusal_of([&] { static_cast<void>(durable::save(detector)); }), "no default constructor"));
    detector.push(Order{});
    CHECK(sizes == 1);
}

TEST_CASE("a long window that is saved and restored goes on rounding as an unbroken one does") {
    using variance = decltype(view(fill).last(1).variance(price))::column_type;
    using tally = vigil::detail::tally<true, variance>;
    struct window {
        vigil::detail::block_pool pool;
        std::optional<tally> held{std::in_place};

        void persist(vigil::detail::value_archive& archive) {
            archive.draw_on(pool);
            archive(held);
        }
    };
    window unbroken;
    window broken;
    for (int i = 0, size = 0; i < 3000; ++i) {
        const bool grows = size < 3 || i * 37 % 100 < (i % 1500 < 750 ? 80 : 25);
        const auto sample = tally::sample_from(Fill{.time = {}, .price = std::sqrt(i)});
        size += grows ? 1 : -1;
        for (window* each : {&unbroken, &broken}) grows ? each->held->push(sample, each->pool) : each->held->pop({});
        if (i % 41 == 0)
            durable::restore(durable::named("window", broken), durable::save(durable::named("window", broken)));
        REQUIRE(broken.held->value<variance>() == unbroken.held->value<variance>());
    }
}

template <class>
struct family {
    struct member {};
};

TEST_CASE("a type's name in a shape does not depend on where it is declared") {
    CHECK(vigil::detail::plain_name_of<family<int>::member>() == "member");
    [] {
        struct local {};
        CHECK(vigil::detail::plain_name_of<local>() == "local");
    }();
}

TEST_CASE("a user's operator may hold a part that it has not started, or that has completed") {
    using state = extend::state_of<decltype(count_in_window(1, 1s, fill))>;
    CHECK(carried<state>(state{}).window.size() == 0);
    state completed;
    completed.anchored = true;
    CHECK_FALSE(carried<state>(completed).anchored);
}

// Completes at the third round of its part.
template <extend::pattern Inner>
struct third : extend::pattern_base<third<Inner>, Inner> {
    using extend::pattern_base<third, Inner>::pattern_base;

    struct state {
        extend::state_of<Inner> inner;
        std::vector<timestamp> rounds;
    };

    extend::outcome on_start(state& s, const auto& cx) const {
        s.rounds.clear();
        return this->part().on_start(s.inner, cx.part(*this));
    }
    extend::outcome on_input(state& s, const auto& input, const auto& cx) const {
        const extend::outcome heard = this->part().on_input(s.inner, input, cx.part(*this));
        if (!heard.completed()) return heard;
        s.rounds.push_back(cx.now());
        return s.rounds.size() == 3 ? heard : extend::outcome::waiting().binding();
    }
    void waits(const state& s, auto& agenda, const auto& cx) const {
        this->part().waits(s.inner, agenda, cx.part(*this));
    }
};

TEST_CASE("a user's operator is saved with no more code, together with the host's values") {
    std::string log;
    const auto watch =
        rule("third", sequence(order, third<std::remove_const_t<decltype(fill)>>{fill})).global().then(note{&log});
    engine before{watch};
    before.push(Order{at(0), 0, "", Side::buy, 0});
    before.push(std::vector{Fill{at(1)}, Fill{at(2)}});
    const int read_so_far = 3;
    const durable::snapshot saved = durable::save(durable::together(before, durable::named("read", read_so_far)));
    CHECK(saved.parts()[1] == durable::saved_part{"third", "sequence(order:Order, third(fill:Fill)).per()"});

    engine after{watch};
    int resume_at = 0;
    durable::restore(durable::together(after, durable::named("read", resume_at)), saved);
    after.push(Fill{at(3)});
    CHECK(log == "third@3;");
    CHECK(resume_at == 3);
}

}  // namespace
}  // namespace floor_watch
