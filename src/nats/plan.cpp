#include "plan.hpp"

#include <algorithm>
#include <stdexcept>

#include "../live/shards/layout.hpp"

namespace vigil::nats::detail {
namespace {

using live::detail::part_profile;

std::uint32_t in_range(std::string_view option, std::size_t value, std::size_t least, std::size_t most) {
    if (value < least || value > most)
        throw std::invalid_argument{fmt::format("{} is {}, and must be from {} to {}", option, value, least, most)};
    return static_cast<std::uint32_t>(value);
}

bool lists(const auto& list, const auto& wanted) { return std::ranges::find(list, wanted) != list.end(); }

bool is_heard(const part_profile& from, const part_profile& by) {
    for (std::size_t type = 0; type < from.gives.size(); ++type) {
        if (from.gives[type] && by.hears[type]) return true;
    }
    return false;
}

// Attempts that began in different partitions are ranked by the inputs that began them. Those that began for one input
// were in an order that no partition knows.
bool emits_in_unknown_order(emitting_order order, const part_profile& part, const std::vector<part_profile>& all) {
    const bool matters = std::ranges::any_of(all, [&](const auto& other) { return is_heard(part, other); });
    const bool is_fed = std::ranges::any_of(all, [&](const auto& other) { return is_heard(other, part); });
    return matters && !is_heard(part, part) &&
           (order == emitting_order::unknown || (order == emitting_order::by_rank && is_fed));
}

}  // namespace

plan::plan(const cluster_options& options, std::vector<part_type> given)
    : partitions(in_range("partitions", options.partitions, 1, 1024)),
      awaited_publishers(in_range("publishers", options.publishers, 0, timeless_publisher - 1)),
      parts(std::move(given)) {
    in_range("replicas", options.replicas, 0, 5);
    for (const part_type& part : parts) {
        if (std::ranges::count(parts, part.name, &part_type::name) > 1)
            throw std::invalid_argument{fmt::format("two parts are called \"{}\"", part.name)};
        is_published.push_back(!lists(options.unpublished, part.name));
    }
    for (const auto* const list : {&options.whole, &options.unpublished}) {
        for (const std::string& name : *list) {
            if (std::ranges::count(parts, name, &part_type::name) == 0)
                throw std::invalid_argument{fmt::format("the options name \"{}\", which is none of the parts", name)};
        }
    }
    list_types();
    place_parts(options);
    route_types();
}

void plan::list_types() {
    for (const part_type& part : parts) {
        for (const hearing& heard : part.hears) {
            if (type_with(heard.type->token)) continue;
            std::string name = heard.type->shape().name;
            if (std::ranges::count(types, name, &routed_type::name) != 0)
                throw std::invalid_argument{
                    fmt::format("two event types are called {}: give one a recorded_name", name)};
            types.push_back({heard.type, std::move(name)});
        }
    }
    in_range("the number of event types", types.size(), 0, entry::most_types);
}

void plan::place_parts(const cluster_options& options) {
    std::vector<part_profile> profiles;
    for (const part_type& part : parts) {
        part_profile& made = profiles.emplace_back();
        made.name = part.name;
        made.why_whole = part.why_whole;
        made.meets_others = part.meets_others;
        for (const routed_type& type : types) {
            made.hears.push_back(std::ranges::count(part.hears, type.methods, &hearing::type) != 0);
            made.gives.push_back(!part.gives || lists(*part.gives, type.methods->token));
        }
    }
    for (std::size_t part = 0; part < parts.size(); ++part) {
        std::string_view& why = profiles[part].why_whole;
        if (why.empty() && emits_in_unknown_order(parts[part].order, profiles[part], profiles))
            why =
                "other parts hear what it emits, and its keys can emit at one moment in an order that only one "
                "partition could know";
        if (why.empty() && lists(options.whole, parts[part].name)) why = "the options say so";
    }

    const live::detail::layout laid{profiles, partitions};
    for (std::size_t part = 0; part < parts.size(); ++part) {
        const live::placement& found = laid.places[part];
        if (found.shard && parts[part].has_key && partitions > 1 && !lists(options.whole, found.part)) {
            throw cluster_error{failure::cannot_spread,
                                fmt::format("the rule \"{}\" cannot be spread, since {}; to run it on one partition, "
                                            "name it in the option `whole`",
                                            found.part, found.reason)};
        }
        placements.push_back({found.part, found.shard, std::string{found.reason}, found.stage});
        stages = std::max(stages, static_cast<std::uint32_t>(found.stage + 1));
        bool feeds = false;
        for (std::size_t other = 0; other < parts.size(); ++other)
            feeds = feeds || (laid.places[other].stage > found.stage && is_heard(profiles[part], profiles[other]));
        feeds_later_stage_.push_back(feeds);
    }
}

void plan::route_types() {
    for (std::size_t part = 0; part < parts.size(); ++part) {
        for (const hearing& heard : parts[part].hears) {
            routed_type& type = types[*type_with(heard.type->token)];
            if (const auto home = placements[part].partition) {
                if (!lists(type.homes, *home)) type.homes.push_back(static_cast<std::uint32_t>(*home));
            } else if (heard.hash == nullptr || heard.pass_by != nullptr) {
                type.goes_everywhere = true;
            } else if (std::ranges::count(type.keyings, heard.keying, &hearing::keying) == 0) {
                type.keyings.push_back(&heard);
            }
        }
    }
}

void plan::list_destinations(std::size_t type, const void* event, std::vector<std::uint32_t>& found) const {
    const routed_type& routes = types[type];
    found.clear();
    if (routes.goes_everywhere) {
        for (std::uint32_t partition = 0; partition < partitions; ++partition) found.push_back(partition);
        return;
    }
    for (const std::uint32_t home : routes.homes) found.push_back(home);
    for (const hearing* keyed : routes.keyings) {
        const std::uint32_t owner = partition_of(keyed->hash(event), partitions);
        if (!lists(found, owner)) found.push_back(owner);
    }
}

std::vector<std::size_t> plan::parts_in(std::uint32_t partition, std::uint32_t stage) const {
    std::vector<std::size_t> found;
    for (std::size_t part = 0; part < parts.size(); ++part) {
        if (placements[part].stage == stage && placements[part].partition.value_or(partition) == partition)
            found.push_back(part);
    }
    return found;
}

bool plan::feeds_others(std::uint32_t partition, std::uint32_t stage) const {
    return std::ranges::any_of(parts_in(partition, stage), [&](std::size_t part) { return feeds_later_stage_[part]; });
}

bool plan::has_lane_after(std::uint32_t partition, std::uint32_t stage) const {
    return std::ranges::any_of(placements, [&](const placement& each) {
        return each.stage > stage && each.partition.value_or(partition) == partition;
    });
}

}  // namespace vigil::nats::detail
