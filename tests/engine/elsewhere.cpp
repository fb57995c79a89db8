#include "elsewhere.hpp"

using namespace support;

void add_rules_from_elsewhere(service& host) {
    host.detector.add(rule("says", sequence(a, after(2s))).per(parity).emit([](const auto&) { return B{}; }));
    host.detector.add(rule("heard", b).global().then(host.log.matches()));
}
