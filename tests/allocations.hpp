// A program that lists allocations.cpp among its sources has its calls of operator new counted.
#pragma once

#include <cstddef>

// On this thread. The pools' own allocations are aligned, and show in statistics() instead.
std::size_t allocations_so_far();
