#include "layout.hpp"

#include <algorithm>

namespace vigil::live::detail {
namespace {

using relation = std::vector<std::vector<bool>>;

bool affects(const part_profile& from, const part_profile& to) {
    for (std::size_t type = 0; type < from.gives.size(); ++type) {
        if (from.gives[type] && to.hears[type]) return true;
    }
    return &from != &to && from.meets_others && to.meets_others;
}

// Whether one part affects another, directly or through others.
relation reach_among(const std::vector<part_profile>& parts) {
    const std::size_t count = parts.size();
    relation reaches(count);
    for (std::size_t from = 0; from < count; ++from) {
        for (const part_profile& to : parts) reaches[from].push_back(affects(parts[from], to));
    }
    for (std::size_t via = 0; via < count; ++via) {
        for (std::vector<bool>& from : reaches) {
            for (std::size_t to = 0; from[via] && to < count; ++to) from[to] = from[to] || reaches[via][to];
        }
    }
    return reaches;
}

// The length of the longest chain that leads to each part, a cycle counting as one link.
std::vector<std::size_t> stages_of(const relation& reaches) {
    std::vector<std::size_t> stages(reaches.size());
    for (bool changed = true; std::exchange(changed, false);) {
        for (std::size_t from = 0; from < stages.size(); ++from) {
            for (std::size_t to = 0; to < stages.size(); ++to) {
                if (!reaches[from][to] || reaches[to][from] || stages[to] > stages[from]) continue;
                stages[to] = stages[from] + 1;
                changed = true;
            }
        }
    }
    return stages;
}

}  // namespace

// A cycle could be spread only if its shards waited for each other at every event, which is slower than one thread.
// Whole parts are dealt out from the last shard, since the first also gathers the events.
layout::layout(const std::vector<part_profile>& parts, std::size_t shards) {
    const relation reaches = reach_among(parts);
    const std::vector<std::size_t> stages = stages_of(reaches);
    std::size_t dealt = 0;
    for (std::size_t part = 0; part < parts.size(); ++part) {
        placement place{parts[part].name, {}, parts[part].why_whole, stages[part]};
        if (place.reason.empty() && reaches[part][part]) place.reason = "what it gives out may come back to it";

        std::vector<bool>& with = together.emplace_back();
        for (std::size_t other = 0; other < parts.size(); ++other)
            with.push_back(other == part ? !place.reason.empty() : reaches[part][other] && reaches[other][part]);
        if (with[part]) {
            const auto first = static_cast<std::size_t>(std::find(with.begin(), with.end(), true) - with.begin());
            place.shard = first < part ? places[first].shard : shards - 1 - dealt++ % shards;
        }
        places.push_back(std::move(place));

        std::vector<bool>& allowed = may_give.emplace_back(parts[part].gives.size(), true);
        for (std::size_t other = 0; other < parts.size(); ++other) {
            if (stages[other] > stages[part] || with[other]) continue;
            for (std::size_t type = 0; type < allowed.size(); ++type)
                allowed[type] = allowed[type] && !parts[other].hears[type];
        }
    }
}

}  // namespace vigil::live::detail
