#include <algorithm>
#include <atomic>
#include <future>
#include <thread>
#include <vector>
#include <vigil/testing/on_all_cores.hpp>

namespace vigil::testing::detail {

void on_all_cores(std::size_t count, const std::function<void(std::size_t)>& work) {
    std::atomic<std::size_t> next = 0;
    const auto take_turns = [&] {
        for (std::size_t index = next++; index < count; index = next++) work(index);
    };
    const std::size_t cores = std::max(1U, std::thread::hardware_concurrency());
    std::vector<std::future<void>> workers(std::min(count, cores));
    for (auto& worker : workers) worker = std::async(std::launch::async, take_turns);
    for (auto& worker : workers) worker.get();
}

}  // namespace vigil::testing::detail
