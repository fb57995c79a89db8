#include <vigil/durable/archive.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace vigil::durable::detail {

std::string as_call(std::string_view name, const std::vector<std::string>& arguments) {
    return fmt::format("{}({})", name, fmt::join(arguments, ", "));
}

// A row takes four bytes at least, which bounds what a wrong count can ask for.
std::size_t archive::rows_ahead() const {
    if (!restoring() || left() < sizeof(std::uint64_t)) return 0;
    return std::min(core::load_little<std::uint64_t>(at_), left() / sizeof(std::uint32_t));
}

void archive::total(std::uint64_t& count) {
    fold(count, [&](std::uint64_t saved) { count += share_.index == 0 ? saved : 0; });
}

void archive::greatest(std::uint64_t& number) {
    fold(number, [&](std::uint64_t saved) { number = std::max(number, saved); });
}

void archive::fold(std::uint64_t& number, const std::function<void(std::uint64_t)>& take) {
    if (restoring()) number = 0;
    list(false, [&] { row({}, [&] { integer(number); }); }, [&] { take(head(core::token::natural, 0)); });
}

std::span<char> archive::skip_lists(int count) {
    return pass_over([&] {
        for (int i = 0; i < count; ++i) list(false, [] {}, [&] { skip_rest(); });
    });
}

}  // namespace vigil::durable::detail
