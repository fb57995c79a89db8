#include <vigil/levels.hpp>

#include "moving.hpp"

namespace sharding {
namespace {

struct Summary {
    timestamp time;
    int serial = 0;
};
BOOST_DESCRIBE_STRUCT(Summary, (), (time, serial))
constexpr auto summary = event<Summary, "summary">;
constexpr auto serial = field<&Alert::serial, &Summary::serial>;
constexpr auto batch = view(order).batch(20ms);
constexpr auto recent = view(order).last(8ms);

// Three stages, of which the later ones hear inputs too. The order of the parts is not that of the stages.
constexpr auto chain = [](diary& seen, const auto& use) {
    const auto total = rule("total", summary).global().then([&](const auto& m) { seen.note(m, m[summary].serial); });
    const auto again_soon = rule("again", sequence(alert, order.within(6ms)))
                                .per(trader)
                                .otherwise(emitting([](const auto& m) { return Summary{m.time(), m[alert].serial}; }))
                                .then([&](const auto& m) {
                                    if (m[order].qty < 10) throw std::runtime_error{std::to_string(m[order].qty)};
                                    seen.note(m, m[alert].serial);
                                });
    use(total, unacked(seen), again_soon);
};

// Every sweep over the keys: views that change, reports that fall due, and instances that end.
constexpr auto sweeps = [](diary& seen, const auto& use) {
    const auto lull =
        rule("lull", holds(recent.count() == 0 || batch.count() == 0, 2ms))
            .per(id)
            .then([&seen, calls = 0](const auto& m) mutable { seen.note(m, fmt::format("held, call {}", ++calls)); })
            .report([&](const auto& r) { seen.note(r, fmt::format("report of {}", r.count())); })
            .report_every(5ms);
    const auto shift = rule("shift", sequence(order, after(3ms), again.within(9ms)))
                           .per(trader)
                           .broadcast<Halt>()
                           .otherwise(seen.noting("failed"))
                           .report([&](const auto& r) { seen.note(r, fmt::format("report of {}", r.count())); })
                           .report_at_end()
                           .end_on(halt)
                           .end_after(12ms)
                           .end_when_empty(recent)
                           .on_end([&](const auto& end) { seen.note(end, to_string(end.cause())); });
    use(lull, shift);
};

// Parts that cannot be spread, beside one that can.
constexpr auto wholes = [](diary& seen, const auto& use) {
    const auto count_down = rule("count down", alert.where(alert[serial] > 0)).per(trader).emit([&](const auto& m) {
        seen.note(m, m[alert].serial);
        return Alert{m.time(), m[alert].trader + 1, m[alert].serial / 20};
    });
    const auto levels = stack("levels", level(unacked(seen)), level(count_down));
    use(count_down, unacked(seen), unacked(seen).limit(3), levels);
};

TEST_CASE("shards: timers, broadcasts, tables, errors and emitted events come in one engine's order") {
    CHECK(layout_of(chain) == "total@2! unacked@0 again@1 ");
    compare_with_one_engine(chain, nothing_between, live::ordering::as_found);
    const diary seen = compare_with_one_engine(chain, nothing_between, live::ordering::one_engine);
    for (const char* word : {"total", "unacked", "failed", "again"}) CHECK(seen.count(word) > 20);
    CHECK_FALSE(seen.errors.empty());
}

TEST_CASE("shards: views, reports and instances keep their order across keys") {
    CHECK(layout_of(sweeps) == "lull@0 shift@0 ");
    const diary seen = compare_with_one_engine(sweeps, nothing_between, live::ordering::one_engine);
    for (const char* word : {"held", "report of", "failed", "time up", "view emptied", "end event"}) {
        CAPTURE(word);
        CHECK(seen.count(word) > 10);
    }
}

TEST_CASE("shards: a snapshot moves between one engine and any number of shards, and the output stays the same") {
    compare_moving_with_unbroken(chain, nothing_between);
    compare_moving_with_unbroken(sweeps, nothing_between);
}

TEST_CASE("shards: a cycle, a limit and a stack stay whole, and exact") {
    CHECK(layout_of(wholes) == "count down@1! unacked@0 unacked@0! levels@0! ");
    const diary seen = compare_with_one_engine(wholes, nothing_between, live::ordering::one_engine);
    CHECK(seen.count("count down") > 20);
    CHECK_FALSE(seen.errors.empty());
}

}  // namespace
}  // namespace sharding
