// What a client in another language can do. client.py is that client, and makes the checks of what it reads.
#include <vigil/nats/subscriptions.hpp>

#include "desk.hpp"

namespace desk {
namespace {

struct Ceiling {
    double price = 50;
};
BOOST_DESCRIBE_STRUCT(Ceiling, (), (price))

const broker<Order> hub{"hub"};

auto ceilings() {
    return scenario<Ceiling>("ceilings", [](const Ceiling& given) {
        return rule("above", order.where(order[price] > given.price)).global().with_action(publish_to(hub));
    });
}

TEST_CASE("a client that knows only the documented subjects publishes, subscribes and reads") {
    const auto options = on_shared_server("desk");
    const nats::cluster spread{options, unacked(), ceilings(), hub};
    const std::string script = VIGIL_SOURCE_DIR "/tests/nats/client.py";
    for (const char* act : {"first", "second"}) {
        const Worker successor{spread, brisk(act)};
        local::Process client{{"python3", "-B", script, options.servers[0], act}};
        REQUIRE(eventually([&] { return client.status(); }));
        REQUIRE(client.status() == 0);
        REQUIRE(spread.wait_until_idle(2min));
    }
    CHECK(!spread.status().at(0).waiting_for);
    CHECK(nats::reader{options}.rest().size() == 4);
    CHECK(nats::reader{options, nats::output::notices}.rest().size() == 4);
    CHECK(nats::reader{options, nats::output::dead_letters}.rest().size() == 12);
}

}  // namespace
}  // namespace desk
