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
    std::size_t chosen = 0;
    vigil::detail::quietly([&] {
        chosen = group_of_ ? group_of_(parameters) % sizes_.size() : share_beside_neighbours(values_of_(parameters));
    });
    return chosen;
}

// Instances that hear the same events share views and a lookup, which two shards would each have to make.
std::size_t instance_book::share_beside_neighbours(const value_codes& values) const {
    constexpr std::size_t tolerated_lead = 256;
    const std::size_t fewest = std::ranges::min(sizes_);
    std::vector<std::size_t> votes(sizes_.size());
    for (const std::uint64_t value : values) {
        if (const auto found = followed_.find(value); found != followed_.end()) ++votes[found->second.share];
    }
    const auto appeal = [&](std::size_t shard) {
        const std::size_t lead = sizes_[shard] - fewest;
        return std::pair{lead < std::max(tolerated_lead, fewest / 8) ? votes[shard] : 0, ~lead};
    };
    std::size_t best = 0;
    for (std::size_t shard = 1; shard < sizes_.size(); ++shard) best = appeal(shard) > appeal(best) ? shard : best;
    return best;
}

std::uint64_t instance_book::add(const std::string& name, const void* parameters, std::size_t shard) {
    const entry& added = entries_.emplace(name, entry{shard, ++added_, values_of_(parameters)}).first->second;
    for (const std::uint64_t value : added.values) followed_[value] = {shard, followed_[value].instances + 1};
    ++sizes_[shard];
    return added_;
}

void instance_book::remove(const std::string& name) {
    const auto removed = entries_.extract(name);
    for (const std::uint64_t value : removed.mapped().values) {
        if (--followed_[value].instances == 0) followed_.erase(value);
    }
    --sizes_[removed.mapped().share];
}

void instance_book::begin_restoring() {
    for (const auto& [name, each] : entries_) former_shares_.emplace(name, each.share);
    entries_.clear();
    followed_.clear();
    std::ranges::fill(sizes_, 0);
}

std::optional<std::uint64_t> instance_book::restore(const std::string& name, const void* parameters,
                                                    std::size_t shard) {
    if (!entries_.contains(name)) {
        const auto former = former_shares_.find(name);
        add(name, parameters, former != former_shares_.end() ? former->second : share_for(name, parameters));
    }
    const entry& found = entries_.at(name);
    return found.share == shard ? std::optional{found.number} : std::nullopt;
}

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
