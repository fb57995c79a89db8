// The parts of a cluster and their events, with the types taken out. This is all that the protocol knows of them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>
#include <vigil/core/engine_core.hpp>
#include <vigil/durable/match_id.hpp>
#include <vigil/record/journal/schema.hpp>
#include <vigil/record/json/tree.hpp>

namespace vigil::durable::detail {
class archive;
}

namespace vigil::nats::detail {

namespace core = vigil::detail;

struct event_type {
    const char* token;
    record::detail::shape (*shape)();
    std::shared_ptr<void> (*make)();
    std::size_t (*size)(const void* event);
    void (*encode)(const void* event, char* room);
    void (*decode)(std::string_view bytes, void* event);
    // Returns the event's time, if it has one. Throws read_error.
    std::optional<timestamp> (*read_json)(const record::detail::json_node& node, bool needs_time, void* event);
    const void* (*address_in)(const core::parcel& wrapped);  // null for another type
};

// The lines of JSON that the parts of one lane have written, oldest first.
struct transcript {
    std::vector<std::string> matches;
    std::vector<std::string> notices;
    std::vector<std::string> dead_letters;
    durable::match_ids ids;
    durable::detail::match_writer writer;
};

// One part at work in one partition.
class seat {
public:
    seat() = default;
    seat(const seat&) = delete;
    seat& operator=(const seat&) = delete;
    virtual ~seat() = default;

    virtual void on_join(core::engine_core& running) = 0;
    virtual void on_instant(core::engine_core& running) = 0;
    virtual void end_instances(core::engine_core& running) = 0;
    virtual timestamp next_due() = 0;
    virtual void tidy(timestamp now) = 0;
    virtual void persist(durable::detail::archive& archive, core::engine_core& running) = 0;
};

using key_hash = std::uint64_t (*)(const void* event);

// What a part does with one type of event.
struct hearing {
    using handler = void (*)(seat&, const void* event, core::engine_core&);

    const event_type* type;
    handler take;
    handler load = nullptr;

    // The rest is for an event that has the key of a rule which can be spread.
    key_hash hash = nullptr;
    const char* keying = nullptr;  // the same for all whose hashes agree
    handler pass_by = nullptr;     // if it also fills a table, these two are for the partitions that lack its key
    handler load_table = nullptr;
};

// How the order of one engine is known among the events that a part emits for one cause.
enum class emitting_order : std::uint8_t {
    by_cause,  // they all come from the key of that cause
    by_rank,   // several keys may emit, in the order of the inputs that began their attempts
    unknown,   // and those attempts may have begun together
};

struct part_type {
    std::string name;
    std::string values{};  // as it was written, if it can tell
    std::vector<hearing> hears{};
    std::optional<std::vector<const char*>> gives{};  // as tokens; none if it may be any type
    bool meets_others = false;
    bool has_key = false;
    bool gives_notices = false;
    std::string_view why_whole{};
    emitting_order order = emitting_order::by_cause;
    std::function<std::unique_ptr<seat>(transcript& output, bool is_published)> make_seat{};
};

}  // namespace vigil::nats::detail
