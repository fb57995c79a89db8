#include <gtest/gtest-spi.h>
#include <gtest/gtest.h>

#include "morning.hpp"

TEST(Expectations, PassOrExplainThemselves) {
    const auto result = morning_result();
    ASSERT_TRUE(result.matched_times(2));
    EXPECT_FALSE(result.for_key(1).matched());
    EXPECT_NONFATAL_FAILURE(EXPECT_TRUE(result.for_key(4).matched()), "order[qty] = 99, needed >= 100");
}
