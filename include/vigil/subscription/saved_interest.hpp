// What a subscriber asked for, in a snapshot: its selection, its filters and its mailbox's settings.
#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>
#include <vigil/subscription/interest.hpp>
#include <vigil/subscription/mailbox.hpp>

namespace vigil::detail::pubsub {

// The types that a broker lists. A snapshot names them once, so that the list may change.
class listed_types {
public:
    listed_types(auto& archive, std::vector<std::string> names, std::span<const source* const> sources)
        : names_(std::move(names)), sources_(sources.first(names_.size())) {
        std::vector<std::string> saved = names_;
        archive.common(saved);
        for (const std::string& name : saved) {
            if (std::ranges::count(names_, name) > 1) archive.cannot_save("two of its types are both called " + name);
            places_.push_back(static_cast<std::size_t>(std::ranges::find(names_, name) - names_.begin()));
        }
    }

    std::size_t size() const { return names_.size(); }
    std::span<const source* const> sources() const { return sources_; }

    // Returns the type's place in the list as it is now, or size() if it has gone.
    std::size_t persist(auto& archive, std::size_t place) const {
        archive(place);
        archive.require(place < places_.size(), "a type that the broker listed");
        return places_[place];
    }

private:
    std::vector<std::string> names_;
    std::span<const source* const> sources_;
    std::vector<std::size_t> places_;
};

template <class Enum>
void persist_up_to(auto& archive, Enum& value, Enum last) {
    archive(value);
    archive.require(value <= last, "a setting that a subscription can have");
}

// An enum is known by a field that has it, and its value by name where it has one.
void persist_enum_of(auto& archive, filter_value& value, const listed_types& listed) {
    std::size_t type = 0;
    std::string field;
    std::string name;
    for (std::size_t each = 0; each < listed.size() && field.empty() && !archive.restoring(); ++each) {
        for (const auto& [called, found] : listed.sources()[each]->fields) {
            if (found.info->type != value.type) continue;
            type = each;
            field = called;
            for (const auto& [word, number] : found.info->enumerators)
                name = ordinal_of(number) == value.ordinal ? word : name;
        }
    }
    archive(field, name);
    if (field.empty()) return;
    type = listed.persist(archive, type);
    const field_ref* const found = type < listed.size() ? listed.sources()[type]->field(field) : nullptr;
    if (!archive.restoring() || found == nullptr) return;
    value.type = found->info->type;
    if (name.empty()) return;
    const auto& enumerators = found->info->enumerators;
    const auto named = std::ranges::find_if(enumerators, [&](const auto& each) { return each.first == name; });
    named != enumerators.end() ? void(value.ordinal = ordinal_of(named->second)) : void(value = name);
}

void persist_comparison(auto& archive, filter::comparison& each, const listed_types& listed) {
    archive(each.field);
    persist_up_to(archive, each.how, relation::contains);
    persist_up_to(archive, each.value.kind, field_kind::text);
    each.value.kind == field_kind::text ? archive(each.value.text) : archive(each.value.ordinal);
    if (each.value.kind == field_kind::enumeration) persist_enum_of(archive, each.value, listed);
}

void persist_filter(auto& archive, filter& content, const listed_types& listed) {
    std::vector<filter::alternative> restored;
    auto& alternatives = archive.restoring() ? restored : to_save(content.alternatives());
    const std::size_t count = archive.count(alternatives.size());
    std::size_t comparisons = 0;
    for (std::size_t i = 0; i < count; ++i) {
        filter::alternative& terms = archive.restoring() ? alternatives.emplace_back() : alternatives[i];
        const std::size_t size = archive.count(terms.size());
        archive.require((comparisons += size) <= filter::most_comparisons, "a smaller filter");
        if (archive.restoring()) terms.resize(size, {{}, relation::equal, std::string_view{}});
        for (filter::comparison& each : terms) persist_comparison(archive, each, listed);
    }
    if (archive.restoring()) content = filter{std::move(restored)};
}

void persist_selection(auto& archive, selection& wanted, const listed_types& listed) {
    archive(wanted.events, wanted.matches, wanted.name, wanted.topic);
    archive.require(std::ranges::count(wanted.topic, '/') < most_topic_levels, "a shorter topic");
    const std::size_t count = archive.count(static_cast<std::size_t>(std::ranges::count(wanted.types, true)));
    archive.require(count == 0 || !wanted.matches, "types only for events");
    if (archive.restoring() && count != 0) wanted.types.resize(listed.size());
    for (std::size_t i = 0, place = 0; i < count; ++i, ++place) {
        while (!archive.restoring() && !wanted.types[place]) ++place;
        place = listed.persist(archive, place);
        if (archive.restoring() && place < listed.size()) wanted.types[place] = true;
    }
    persist_filter(archive, wanted.content, listed);
}

void persist_ranking(auto& archive, std::vector<rank_criterion>& ranking, const listed_types& listed) {
    const std::size_t count = archive.count(ranking.size());
    archive.require(count <= most_criteria, "fewer criteria");
    ranking.resize(count);
    for (rank_criterion& each : ranking) {
        persist_up_to(archive, each.by, measure::match);
        archive(each.is_reversed, each.names);
        archive.require(each.by != measure::priority || each.names.size() == 1, "the field of a priority");
        persist_filter(archive, each.content, listed);
    }
}

void persist_settings(auto& archive, mailbox& box, const listed_types& listed) {
    archive(box.capacity);
    archive.require(box.capacity != 0 && box.capacity <= largest_mailbox, "the capacity of a mailbox");
    persist_up_to(archive, box.full, when_full::end);
    persist_ranking(archive, box.ranking, listed);
}

// Empty unless it is for events alone, and their types have changed under it. A rule may be yet to come.
inline std::string misfit_of(const selection& wanted, const listed_types& listed) {
    if (!wanted.events || wanted.matches) return {};
    const std::vector<const source*> covered = wanted.covered_among(listed.sources());
    return covered.empty() ? "the broker no longer has its type of event" : problem_with(wanted.content, covered);
}

}  // namespace vigil::detail::pubsub
