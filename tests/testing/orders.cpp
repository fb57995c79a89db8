#include "orders.hpp"

vigil::testing::run_result orders::morning_result() { return run(morning(), unacked(500ms)); }
