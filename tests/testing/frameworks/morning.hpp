// One run for the tests of both frameworks, so that its engine is compiled once.
#pragma once

#include <vigil/testing/run_result.hpp>

vigil::testing::run_result morning_result();
