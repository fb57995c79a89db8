// Keeps the zones that each object is in, and emits the changes. An object that is in none holds no memory.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>
#include <vigil/condition/analysis.hpp>
#include <vigil/core/buffer.hpp>
#include <vigil/core/key_table.hpp>
#include <vigil/core/list.hpp>
#include <vigil/engine/part.hpp>
#include <vigil/geo/crossing.hpp>
#include <vigil/geo/zone_map.hpp>

namespace vigil::detail {

struct crossing_settings {
    geo::zone_map zones;
    double margin = 0;
    std::optional<fixed_span> silence{};
    bool exposed = false;
};

template <class Step, class Where, class Fields>
class crossing_runner : public runner_base {
    using step_name = typename Step::name;
    using fix = typename step_name::event;
    static constexpr bool has_key = !std::is_same_v<Fields, key_not_chosen>;
    using object_keying = keying<std::conditional_t<has_key, Fields, types<>>, types<fix>>;
    using key = typename object_keying::key;

    static_assert(has_key, "crossings must tell objects apart: add per(field), or global() if there is only one.");
    static_assert(in_step<step_name::text, decltype(Step::condition)::template needs<step_name>.event_only()>,
                  "the condition of a step in crossings may read only its own event.");
    static_assert(in_step<step_name::text, std::is_same_v<known_type<field_value<Where, fix>>, geo::position>>,
                  "this field is not a position: use a geo::position member, or field<coordinates<&T::lat, &T::lon>>.");

    // Under leave_after, the objects are listed in the order of their last positions.
    struct presence : list_hook {
        buffer<std::uint32_t> zones;  // in order
        timestamp seen;
        std::optional<fix> last;  // without leave_after, the last that crossed or was in a margin
    };
    using row = typename key_table<key, presence>::row;

public:
    using events = types<fix>;

    crossing_runner(auto part, const lodging& home)
        : space_(std::move(part.name), home), step_(std::move(part.step)), settings_(std::move(part.settings)) {}

    const std::string& name() const { return space_.name; }

    VIGIL_INLINE void on_event(const fix& event, engine_core& core) {
        core.guard(name(), [&]() VIGIL_INLINED {
            if (!passes_screen(step_, event, core.now)) return;
            if (const auto reported = Where{}(event); is_known(reported)) move(event, known(reported), core);
        });
    }

    timestamp next_due() const { return by_age_.empty() ? never : settings_.silence->next_after(oldest().seen); }

    void on_instant(engine_core& core) {
        while (!by_age_.empty() && next_due() <= core.now) {
            row& silent = oldest();
            for (const std::uint32_t zone : silent.zones) emit(geo::left<fix>{*silent.last, {zone}}, core);
            forget(silent);
        }
    }

    static void stop(engine_core&) {}

    // An object stays in each zone whose id and name the new map shares. A new span of silence counts from now.
    template <vigil::detail::revision>
    void adapt_to(auto part, engine_core& core) {
        const crossing_settings old = std::exchange(settings_, std::move(part.settings));
        step_ = std::move(part.step);
        const auto is_gone = [&](std::uint32_t held) { return !has_zone(held, old.zones[held].name()); };
        for (row* const present : all_rows()) {
            if (!settings_.silence) delist(*present);
            if (settings_.silence && !old.silence) by_age_.push_back(*present);
            if (settings_.silence != old.silence) present->seen = core.now;
            present->zones.remove_if(is_gone);
            if (present->zones.empty()) forget(*present);
        }
        core.wake_by(next_due());
    }

    void persist(auto& archive, engine_core& core) {
        archive.part(name(), shape(archive), [&] { persist_lists(archive, core); });
    }

    static std::string shape(auto& archive) {
        std::string fields;
        for_each_type<Fields>(
            [&]<class Field> { (fields += fields.empty() ? "" : ", ") += archive.shape_of(Field{}); });
        return fmt::format("crossings({}).per({})", archive.template name_of<fix>(), fields);
    }

    // Other zones, or another span of silence, are taken as an edit takes them.
    void persist_lists(auto& archive, engine_core& core) {
        if (archive.restoring()) {
            for (row* const present : all_rows()) forget(*present);
        }
        const auto silence = settings_.silence ? settings_.silence->length : std::chrono::nanoseconds{};
        auto saved_silence = silence;
        archive.common(saved_silence);
        const auto each_row = [&](const auto& put) {
            for (row* const each : all_rows()) put(seniority_at(each->seen), objects_.key_of(*each), *each);
        };
        const auto add = [&](coded<key> owner) -> row& {
            archive.require(objects_.is_vacant(objects_.find(owner)), "each object once");
            row& added = objects_.insert(owner);
            if (settings_.silence) by_age_.push_back(added);
            added.last.emplace();
            return added;
        };
        archive.template rows<key>(each_row, add, [&](row& present) {
            archive(present.seen);
            archive.event(*present.last);
            persist_zones(archive, present);
            if (saved_silence != silence) present.seen = core.now;
            if (present.zones.empty()) forget(present);
        });
    }

    void reserve(std::size_t, std::size_t keys) {
        constexpr std::size_t usual_overlap = 8;
        objects_.reserve(keys);
        found_.reserve(usual_overlap);
        space_.pool.slab_for(usual_overlap * sizeof(std::uint32_t)).reserve(keys);
    }

    std::size_t keys(timestamp) const { return objects_.size(); }

    void list_statistics(timestamp, std::vector<rule_statistics>& list) const {
        list.push_back({name(), 0, objects_.size(), sizeof(*this) + space_.bytes() + objects_.bytes()});
    }

private:
    row& oldest() const { return static_cast<row&>(by_age_.front()); }

    // Oldest first, if they have an order.
    std::vector<row*> all_rows() const {
        std::vector<row*> rows;
        by_age_.for_each([&](list_hook& present) { rows.push_back(&static_cast<row&>(present)); });
        if (rows.empty()) objects_.for_each([&](row& present) { rows.push_back(&present); });
        return rows;
    }

    bool has_zone(std::uint32_t id, std::string_view called) const {
        return id < settings_.zones.size() && settings_.zones[id].name() == called;
    }

    void persist_zones(auto& archive, row& present) {
        const std::size_t count = archive.count(present.zones.size());
        for (std::uint32_t i = 0; i < count; ++i) {
            std::uint32_t id = archive.restoring() ? 0 : present.zones[i];
            archive(id);
            const std::string_view called =
                archive.text(archive.restoring() ? std::string_view{} : settings_.zones[id].name());
            if (!archive.restoring()) continue;
            archive.require(present.zones.empty() || present.zones.back() < id, "zones in order");
            if (has_zone(id, called)) {
                present.zones.append(space_.pool, id);
            } else {
                archive.note_dropped(
                    fmt::format("who was in zone {}, \"{}\", which the map no longer has", id, called));
            }
        }
    }

    VIGIL_INLINE void move(const fix& event, geo::position where, engine_core& core) {
        const auto& object = keying_.of(event);
        const coded<key> owner{object};
        row* present = &objects_.find(owner);
        settings_.zones.ids_at(where, found_);
        if (!same_zones(*present)) [[unlikely]]
            present = &cross(detached(event), where, owner, *present, core);
        if (settings_.silence && !objects_.is_vacant(*present)) {
            delist(*present);
            by_age_.push_back(*present);
            present->seen = core.now;
            present->last.emplace(event);
            core.wake_by(settings_.silence->next_after(core.now));
        }
    }

    // A loop, since these are too short for a call to memcmp.
    VIGIL_INLINE bool same_zones(const row& present) const {
        return std::equal(found_.begin(), found_.end(), present.zones.begin(), present.zones.end(), std::equal_to{});
    }

    // Returns the object's row afterwards.
    [[gnu::noinline]] row& cross(const fix& event, geo::position where, coded<key> owner, row& before,
                                 engine_core& core) {
        before.zones.remove_if([&](std::uint32_t held) {
            const bool stays = std::binary_search(found_.begin(), found_.end(), held) || within_margin(where, held);
            if (!stays) emit(geo::left<fix>{event, {held}}, core);
            return !stays;
        });
        row& present = objects_.is_vacant(before) ? objects_.insert(owner) : before;
        const std::uint32_t stayed = present.zones.size();
        for (const std::uint32_t zone : found_) {
            if (std::binary_search(present.zones.begin(), present.zones.begin() + stayed, zone)) continue;
            present.zones.append(space_.pool, zone);
            emit(geo::entered<fix>{event, {zone}}, core);
        }
        std::sort(present.zones.begin(), present.zones.end());
        present.last.emplace(event);
        if (!present.zones.empty()) return present;
        forget(present);
        return objects_.vacant();
    }

    void emit(auto crossed, engine_core& core) const {
        core.exposes = settings_.exposed;
        core.emit(std::move(crossed));
        core.exposes = false;
    }

    bool within_margin(geo::position where, std::uint32_t zone) const {
        const double margin = settings_.margin;
        return margin > 0 && geo::detail::rough_distance(where, settings_.zones[zone], margin) <= margin;
    }

    static void delist(list_hook& present) {
        if (present.linked()) present.unlink();
    }

    void forget(row& present) {
        delist(present);
        objects_.erase(present);
    }

    workspace space_;
    Step step_;
    crossing_settings settings_;
    [[no_unique_address]] object_keying keying_;
    key_table<key, presence> objects_;
    hook_list by_age_;
    std::vector<std::uint32_t> found_;
};

}  // namespace vigil::detail
