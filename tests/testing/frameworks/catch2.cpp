#include <catch2/catch.hpp>

#include "morning.hpp"

TEST_CASE("expectations pass") {
    const auto result = morning_result();
    REQUIRE(result.matched_times(2));
    CHECK_FALSE(result.for_key(1).matched());
}

// Hidden. CTest runs it by name, and reads what it prints.
TEST_CASE("fails on purpose", "[.]") { CHECK(morning_result().for_key(4).matched()); }
