// How to reach a cluster, what all its members must agree on, and what they throw.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <vector>

namespace vigil::nats {

struct credentials {
    std::string user{};
    std::string password{};
    std::string token{};
    std::string file{};  // a .creds file, with a JWT and its seed
};

// TLS is used if it is required, if a file is named here, or if a server's URL begins with tls://.
struct tls_options {
    bool required = false;
    std::string ca_file{};           // to check the server against
    std::string certificate_file{};  // this and the next are for a server that checks its clients
    std::string key_file{};
};

struct cluster_options {
    std::vector<std::string> servers{};  // such as "nats://host:4222"
    std::string name = "vigil";          // in the names of its streams and subjects: letters, digits and hyphens
    std::size_t partitions = 8;
    std::size_t publishers = 1;        // time waits for those numbered 1 to this, even before they have started
    std::size_t replicas = 0;          // of each stream; 0 is three on a cluster of servers, and one on a lone one
    std::vector<std::string> whole{};  // rules with a key that are to run on one partition
    std::vector<std::string> unpublished{};  // parts whose matches are not wanted in the stream
    credentials login{};
    tls_options tls{};
    std::chrono::milliseconds patience = std::chrono::minutes{1};  // for a request, with all its retries
};

enum class failure : std::uint8_t {
    unreachable,    // no server answered, or none did for as long as the patience lasted
    login_refused,  // or TLS could not be set up
    server,         // it refused a request, or has lost data
    different,      // the cluster has other rules, events or options
    cannot_spread,  // a rule would give other results on several partitions
    replaced,       // another publisher has started under this one's number
};

// Its text never holds a password or a token.
class cluster_error : public std::runtime_error {
public:
    cluster_error(failure kind, const std::string& message) : std::runtime_error(message), kind_(kind) {}

    [[nodiscard]] failure kind() const noexcept { return kind_; }

private:
    failure kind_;
};

}  // namespace vigil::nats
