// Each way in which joining a cluster can fail has a clear message, with no secret in it.
#include "desk.hpp"

namespace desk {
namespace {

TEST_CASE("a server that is not there is named, without its password") {
    const local::Port unserved;
    const std::string text =
        refusal(nats::failure::unreachable, [&] { join({.servers = {"nats://ann:s3cret@" + unserved.text()}}); });
    CHECK(text ==
          fmt::format("cannot connect to a NATS server at {}: No server available for connection", unserved.text()));
}

TEST_CASE("options that cannot be right are refused before anything is sent") {
    const local::Port unserved;
    const auto with = [&](const auto& change) {
        nats::cluster_options options{.servers = {unserved.text()}};
        change(options);
        join(options);
    };
    CHECK_THROWS_WITH(with([](auto& options) { options.partitions = 0; }),
                      "partitions is 0, and must be from 1 to 1024");
    for (const char* name : {"", "a.b", "a b", "*", ">", "a_in_0"})
        CHECK_THROWS_WITH(with([&](auto& options) { options.name = name; }),
                          doctest::Contains("letters, digits and hyphens"));
    CHECK_THROWS_WITH(with([&](auto& options) { options.servers[0] += "/s3cret"; }),
                      "servers[0] is not of the form nats://host:port");
}

TEST_CASE("a log-in and TLS are passed on, and a refusal is told without the secret") {
    const local::Folder folder;
    const std::string certificate = folder.path / "certificate.pem";
    const std::string key = folder.path / "key.pem";
    const std::string make = fmt::format(
        "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -subj /CN=127.0.0.1 "
        "-addext subjectAltName=IP:127.0.0.1,DNS:127.0.0.1 -out '{}' -keyout '{}' 2>/dev/null",
        certificate, key);
    REQUIRE(std::system(make.c_str()) == 0);
    const local::Servers server{1, fmt::format("authorization {{ user: ann, password: s3cret, timeout: 60 }}\n"
                                               "tls {{ cert_file: \"{}\", key_file: \"{}\", timeout: 60 }}",
                                               certificate, key)};
    const std::string host = server.urls()[0].substr(7);

    nats::cluster_options options{
        .servers = {"tls://ann:wr0ng@" + host}, .partitions = 1, .tls = {.ca_file = certificate}};
    CHECK(refusal(nats::failure::login_refused, [&] { join(options); }) ==
          fmt::format("the NATS server at {} refused the log-in", host));

    options.servers = {"tls://" + host};
    options.login = {.user = "ann", .password = "s3cret"};
    CHECK(join(options).status().size() == 1);

    options.tls = {};
    const std::string untrusted = refusal(nats::failure::login_refused, [&] { join(options); });
    CHECK(mentions(untrusted, "certificate"));
    CHECK(!mentions(untrusted, "s3cret"));

    options.tls.ca_file = folder.path / "missing.pem";
    CHECK(mentions(refusal(nats::failure::login_refused, [&] { join(options); }), "missing.pem"));
}

namespace newer {
struct Halt {
    timestamp time;
    int reason;
};
BOOST_DESCRIBE_STRUCT(Halt, (), (time, reason))
}  // namespace newer

TEST_CASE("a program whose rules, events or options differ from the cluster's is told where") {
    auto options = on_shared_server("agreed");
    join(options);
    const std::string values = refusal(nats::failure::different, [&] { join(options, unacked(60ms)); });
    CHECK(mentions(values, "it has \"unacked\" = sequence(order, any_of(after(60ms)"));
    CHECK(mentions(values, "where the cluster has \"unacked\" = sequence(order, any_of(after(50ms)"));
    options.partitions = 4;
    CHECK(mentions(refusal(nats::failure::different, [&] { join(options); }),
                   "it has 4 partitions, where the cluster has 3"));

    options.name = "schema";
    const nats::cluster first{options, rule("halted", halt).global()};
    CHECK(mentions(refusal(nats::failure::different,
                           [&] { nats::cluster{options, rule("halted", event<newer::Halt, "halt">).global()}; }),
                   "it has the event Halt:r{time:t8, reason:i4}, where the cluster has the event Halt:r{time:t8}"));
}

}  // namespace
}  // namespace desk
