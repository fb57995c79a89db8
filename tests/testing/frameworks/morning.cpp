#include "morning.hpp"

#include "../orders.hpp"

using namespace orders;

run_result morning_result() { return run(morning(), unacked(500ms)); }
