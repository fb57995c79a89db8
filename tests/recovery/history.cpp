// A history is written apart from the journal, so after a crash it may be ahead of that or behind it.
#include <vigil/history.hpp>

#include "desk.hpp"

namespace recovery {
namespace {

struct Basket {
    timestamp time;
    std::string owner;
    std::optional<double> cap{};
    std::vector<Limit> legs{};
};
BOOST_DESCRIBE_STRUCT(Basket, (), (time, owner, cap, legs))

TEST_CASE("a recovery leaves the history as an unbroken run would") {
    const auto place = std::filesystem::temp_directory_path() / fmt::format("vigil-retrace-{}", getpid());
    const auto basket = [](int second) { return Basket{timestamp{1s * second}, "ann", {}, {{second}, {2}}}; };
    const std::vector day{basket(1), basket(2), basket(2), basket(2), Basket{timestamp{3s}, "", 0.5}, basket(4)};

    // It takes the day up to `stop`, acknowledges it up to `safe`, and ends with no snapshot.
    const auto run = [&](const std::string& folder, const std::string& file, std::size_t safe, std::size_t stop) {
        const history::store<Basket> log{place / file};
        durable::folder home{place / folder, {.commit_every = std::nullopt, .forks = false}};
        engine detector{history::keep_events(log),
                        rule("any", event<Basket, "basket">).global().with_action(history::keep_in(log))};
        durable::engine<Basket> kept{home, detector};
        for (std::size_t next = kept.acknowledged().events; next < stop; ++next) {
            kept.push(day[next]);
            if (next == 0) kept.take_snapshot();
            if (next < safe) kept.commit();
        }
        std::string entries;
        for (const auto& each : log.find(everything())) entries += fmt::format("{}\n", each);
        return entries;
    };

    std::filesystem::create_directories(place);
    const std::string unbroken = run("unbroken", "unbroken.db", 6, 6);
    CHECK_EQ(std::ranges::count(unbroken, '\n'), 12);

    run("ahead", "ahead.db", 3, 5);
    run("ahead", "ahead.db", 3, 5);
    CHECK_EQ(run("ahead", "ahead.db", 6, 6), unbroken);

    run("other", "behind.db", 2, 2);
    run("behind", "lost.db", 5, 5);
    CHECK_EQ(run("behind", "behind.db", 6, 6), unbroken);
    std::filesystem::remove_all(place);
}

}  // namespace
}  // namespace recovery
