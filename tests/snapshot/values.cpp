// The host's own values, and the state of a user's operator.
#include <deque>
#include <limits>
#include <map>
#include <set>
#include <variant>

#include "support.hpp"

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

BOOST_DEFINE_ENUM_CLASS(Reordered, hold, sell, buy)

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
