#include <tuple>
#include <vigil/testing/comparison.hpp>

#include "difference.hpp"
#include "text.hpp"

namespace vigil::testing {
namespace {

auto subject_of(const alert& each) { return std::tie(each.opened, each.key); }
auto occurrence_of(const alert& each) { return std::tie(each.time, each.opened, each.key); }

}  // namespace

comparison compare(const std::vector<alert>& before, const std::vector<alert>& after) {
    const auto only_before = detail::unpaired(before, after, occurrence_of);
    const auto only_after = detail::unpaired(after, before, occurrence_of);
    const auto appeared = detail::unpaired(only_after, only_before, subject_of);
    return {.appeared = appeared,
            .gone = detail::unpaired(only_before, only_after, subject_of),
            .moved = detail::unpaired(only_after, appeared, occurrence_of),
            .kept = after.size() - only_after.size()};
}

verdict comparison::unchanged() const { return {appeared.empty() && gone.empty() && moved.empty(), to_string(*this)}; }

std::string to_string(const comparison& changes) {
    const auto list = [](std::string_view mark, const std::vector<alert>& alerts) {
        return detail::first_lines(detail::one_to_a_line(alerts), 10, mark);
    };
    return fmt::format("{} appeared, {} gone, {} moved, {} kept\n{}{}{}", changes.appeared.size(), changes.gone.size(),
                       changes.moved.size(), changes.kept, list("+ ", changes.appeared), list("- ", changes.gone),
                       list("~ ", changes.moved));
}

}  // namespace vigil::testing
