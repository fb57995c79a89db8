#include <engine/support.hpp>
#include <vigil/inspect.hpp>

using namespace support;

TEST_CASE("a rule prints as it was written, with the index of each step") {
    CHECK(inspect::describe(rule("r", sequence(a, b.where(b[v] > 0 && b[v] == a[v]).within(500ms).unless(halt),
                                               c.where(c[v] >= (a[v] + b[v]) * 2)))
                                .per(key)
                                .broadcast<Halt>()
                                .newest_only()) ==
          "rule(\"r\", sequence(a, b.where(b[v] > 0 && b[v] == a[v]).within(500ms).unless(halt), c.where(c[v] >= (a[v] "
          "+ b[v]) * 2)))"
          ".per(key).broadcast<support::Halt>().newest_only()\n"
          "  a: opens attempts\n"
          "  b: hash index on b[v] == a[v]\n"
          "  halt: list of waiting attempts\n"
          "  c: ordered index on c[v] >= (a[v] + b[v]) * 2\n");
    CHECK(inspect::describe(rule("r", all_of(a, b).where(a[v] == b[v])).global())
              .ends_with("  b: list of waiting attempts; when it alone is missing, hash index on a[v] == b[v]\n"));
    CHECK(inspect::describe(rule("r", count_in_window(3, 1min, a)).global()) ==
          "rule(\"r\", count_in_window(3, 1min, a)).global()\n  a: shared by a key's attempts\n");
}

// The text of each is its own source.
#define CHECK_PRINTS_ITSELF(...) CHECK((__VA_ARGS__).describe() == #__VA_ARGS__)

TEST_CASE("every operator prints as it is written") {
    CHECK_PRINTS_ITSELF(sequence(repeat(a).at_least(2).at_most(4), maybe(b), every(after(1h)), collect(3us, c)));
    CHECK_PRINTS_ITSELF(any_of(all_of(a, not_within(90s, b)), c.where(!(c[v] - (a[v] - 1) < abs(-c[v])))));
    CHECK_PRINTS_ITSELF(consecutive(any_of(a, b), repeat(c.where(c[v] != previous[v])).times(2)));
    CHECK_PRINTS_ITSELF(c.where(count(a) + sum(a[v]) / max(a[v]) % value_or(first(a[v]), 1) > 0 || exists(b[v])));
    CHECK_PRINTS_ITSELF(holds(view(a, b).last(5).quantile(v, 0.5) > view(c).by(key).latest().last(v), 2s));
    CHECK_PRINTS_ITSELF(sequence(end_of(view(a).batch(1s)), b.where(view(b).last(1s).earlier().count() > 1)));
}

TEST_CASE("the graph follows events through rules, and keeps text as text") {
    const std::string dot = inspect::graph(
        rule("say \"hi\" \\N &lt;", a.where(view(b).last(1s).count() > 1)).global().emit([](const auto&) {
            return std::optional<Halt>{};
        }),
        rule("second", sequence(halt, not_within(1s, c))).global());
    const auto holds_text = [&](std::string_view text) { return dot.find(text) != std::string::npos; };
    CHECK(holds_text(R"(label="say \"hi\" \\N &amp;lt;\n.global())"));
    CHECK(holds_text("r1 -> \"support::Halt \" [style=bold]"));
    CHECK(holds_text("\"support::Halt \" -> n3"));
    CHECK(holds_text("n2 [label=\"view(b).last(1s)\", shape=cylinder]"));
    CHECK(holds_text("n4 -> r2 [style=dashed, arrowhead=tee]"));
}
