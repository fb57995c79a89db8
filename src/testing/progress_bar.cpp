#include <fmt/chrono.h>
#include <unistd.h>

#include <algorithm>
#include <vigil/testing/progress_bar.hpp>

namespace vigil::testing::detail {
namespace {

constexpr std::size_t width = 24;
constexpr std::chrono::milliseconds frame_time{100};
constexpr const char* erase_line = "\r\x1b[K";

}  // namespace

progress_bar::progress_bar(std::FILE* output, timestamp start, std::optional<timestamp> end)
    : terminal_{output != nullptr && isatty(fileno(output)) != 0 ? output : nullptr}, start_{start}, end_{end} {}

progress_bar::~progress_bar() {
    if (frames_ == 0) return;
    std::fputs(erase_line, terminal_);
    std::fflush(terminal_);
}

void progress_bar::show(timestamp time, std::size_t events) {
    if (terminal_ == nullptr) return;
    const auto now = std::chrono::steady_clock::now();
    if (now < next_frame_) return;
    next_frame_ = now + frame_time;
    std::fputs((erase_line + line(time, events)).c_str(), terminal_);
    std::fflush(terminal_);
    ++frames_;
}

std::string progress_bar::line(timestamp time, std::size_t events) const {
    std::string bar(width, '.');
    std::string share;
    if (end_ && *end_ > start_) {
        const double done = std::clamp(std::chrono::duration<double>{time - start_} / (*end_ - start_), 0.0, 1.0);
        std::fill_n(bar.begin(), static_cast<std::size_t>(done * width), '#');
        share = fmt::format(" {:3.0f}%", done * 100);
    } else {
        bar[frames_ % width] = '#';
    }
    return fmt::format("[{}]{}  {:%F %T}  {} events", bar, share,
                       fmt::gmtime(std::chrono::floor<std::chrono::seconds>(time)), events);
}

}  // namespace vigil::testing::detail
