// An engine of any kind, and what is saved with it, as the untyped half of a durable engine sees them.
#pragma once

#include <vigil/core/event_time.hpp>
#include <vigil/durable/save.hpp>
#include <vigil/engine/basic_engine.hpp>
#include <vigil/record/journal/convert.hpp>

#include <boost/mp11/algorithm.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

namespace vigil::detail {

struct engine_access {
    // The first has the clock.
    template <class Rules>
    static std::vector<engine_core*> cores_of(basic_engine<Rules>& engine) {
        return {&engine.core()};
    }

    template <class Sharded>
        requires requires(Sharded& engine) { engine.placements(); }
    static std::vector<engine_core*> cores_of(Sharded& engine) {
        std::vector<engine_core*> cores{&engine.team().desk};
        engine.team().survey("a durable engine", [&](std::size_t, const auto& seat) { cores.push_back(&seat.core); });
        return cores;
    }

    template <class Rules>
    static auto loadable_in(const basic_engine<Rules>&) {
        if constexpr (requires { typename Rules::loadable_events; }) {
            return typename Rules::loadable_events{};
        } else {
            return typename Rules::events{};  // an any_engine loads any type that it lists
        }
    }

    template <class Sharded>
        requires requires(Sharded& engine) { engine.placements(); }
    static auto loadable_in(const Sharded&) {
        return typename Sharded::loadable_events{};
    }
};

}  // namespace vigil::detail

namespace vigil::durable::detail {

// The part that ties a snapshot to the segment of the journal that follows it.
inline constexpr std::string_view segment_part = "(segment)";

// An entry of the journal whose bytes are still to be read.
struct recorded_event {
    std::size_t type;
    bool is_load;
    std::optional<timestamp> stamp;
    const record::detail::shape* stored;  // null if the type is as it was
};

class subject {
public:
    using pusher = void (*)(subject&, const void* event, timestamp);

    std::vector<core::engine_core*> cores;
    std::vector<record::detail::shape> schema;
    std::vector<pusher> pushers;  // one for each type of the schema

    virtual ~subject() = default;

    virtual void load(std::size_t type, const void* event) = 0;
    virtual void advance_to(timestamp time) = 0;
    virtual void end_instances() = 0;
    virtual void flush() = 0;
    virtual std::optional<timestamp> next_deadline() = 0;
    // It has read the event before the engine can throw.
    virtual void replay(const recorded_event& entry, record::detail::byte_reader& in) = 0;

    virtual snapshot save(std::uint64_t segment) = 0;
    virtual restore_report restore(const snapshot& saved, const restore_options& options, std::uint64_t& segment) = 0;
};

template <class Engine, class Others, class... Events>
class subject_of final : public subject {
public:
    subject_of(Engine& detector, Others others) : detector_(detector), others_(std::move(others)) {
        cores = core::engine_access::cores_of(detector);
        schema = record::detail::schema_of<Events...>();
        pushers = {&push<Events>...};
    }

    // A type that no table takes is journalled all the same, for the rules of a later run.
    void load(std::size_t type, const void* event) override {
        with_type(type, [&]<class Event> {
            if constexpr (core::has<decltype(core::engine_access::loadable_in(detector_)), Event>)
                detector_.load(*static_cast<const Event*>(event));
        });
    }

    void advance_to(timestamp time) override { detector_.advance_to(time); }
    void end_instances() override { detector_.end_instances(); }
    void flush() override {
        if constexpr (requires { detector_.flush(); }) detector_.flush();
    }
    std::optional<timestamp> next_deadline() override { return detector_.next_deadline(); }

    void replay(const recorded_event& entry, record::detail::byte_reader& in) override {
        with_type(entry.type, [&]<class Event> {
            Event event{};
            entry.stored != nullptr ? record::detail::convert(in, *entry.stored, event)
                                    : record::detail::decode(in, event);
            if (entry.is_load) return load(entry.type, &event);
            if (entry.stamp) return push<Event>(*this, &event, *entry.stamp);
            if constexpr (core::stamped<Event>) {
                push<Event>(*this, &event, core::time_of(event));
            } else {
                throw record::detail::bad_entry{"expected an event with a time, as its type had then"};
            }
        });
    }

    snapshot save(std::uint64_t segment) override { return durable::save(everything(segment)); }
    restore_report restore(const snapshot& saved, const restore_options& options, std::uint64_t& segment) override {
        return durable::restore(everything(segment), saved, options);
    }

private:
    template <class Event>
    [[gnu::noinline]] static void push(subject& self, const void* event, timestamp time) {
        static_cast<subject_of&>(self).detector_.push(*static_cast<const Event*>(event), time);
    }

    static void with_type(std::size_t type, const auto& visit) {
        boost::mp11::mp_with_index<sizeof...(Events)>(type, [&](auto index) {
            visit.template operator()<boost::mp11::mp_at_c<boost::mp11::mp_list<Events...>, index>>();
        });
    }

    auto everything(std::uint64_t& segment) {
        return together(detector_, others_, named(std::string{segment_part}, segment));
    }

    Engine& detector_;
    Others others_;
};

}  // namespace vigil::durable::detail
