#include <algorithm>
#include <vigil/core/error.hpp>
#include <vigil/live/shards/instance_book.hpp>

namespace vigil::live::detail {

std::optional<std::size_t> instance_book::find(const std::string& name) const {
    const auto found = entries_.find(name);
    return found != entries_.end() ? std::optional{found->second.share} : std::nullopt;
}

// Any share gives the same results, so parameters for which the user's function throws need no error of their own.
std::size_t instance_book::share_for(const std::string& name, const void* parameters) const {
    if (const std::optional<std::size_t> found = find(name)) return *found;
    auto chosen = static_cast<std::size_t>(std::ranges::min_element(sizes_) - sizes_.begin());
    if (group_of_) vigil::detail::quietly([&] { chosen = group_of_(parameters) % sizes_.size(); });
    return chosen;
}

std::uint64_t instance_book::add(const std::string& name, std::size_t share) {
    entries_.emplace(name, entry{share, ++added_});
    ++sizes_[share];
    return added_;
}

void instance_book::remove(const std::string& name) { --sizes_[entries_.extract(name).mapped().share]; }

std::vector<std::string> instance_book::names() const {
    std::vector<std::pair<std::uint64_t, const std::string*>> by_age;
    by_age.reserve(size());
    for (const auto& [name, each] : entries_) by_age.emplace_back(each.number, &name);
    std::ranges::sort(by_age);
    std::vector<std::string> all;
    all.reserve(size());
    for (const auto& each : by_age) all.push_back(*each.second);
    return all;
}

}  // namespace vigil::live::detail
