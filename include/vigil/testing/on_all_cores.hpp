// A parallel loop. The standard's would make every user of libstdc++ link TBB.
#pragma once

#include <cstddef>
#include <functional>

namespace vigil::testing::detail {

// Calls work(0) to work(count - 1), on as many threads as there are cores. If any throws, so does this.
void on_all_cores(std::size_t count, const std::function<void(std::size_t)>& work);

}  // namespace vigil::testing::detail
