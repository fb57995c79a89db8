// What the rules of one engine share: the clock, the backlog and the errors.
#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vigil/core/backlog.hpp>
#include <vigil/core/directory.hpp>
#include <vigil/core/faults.hpp>
#include <vigil/core/label.hpp>
#include <vigil/core/shard_gate.hpp>
#include <vigil/core/time.hpp>

namespace vigil::detail {

struct engine_core {
    timestamp now = dawn;
    timestamp quiet_until = dawn;  // no timer is due before this, and no time before it is too far ahead
    bool unfinished = false;       // the backlog or the errors need attention
    std::size_t depth = 0;         // of the event being taken, in its chain of emitted events
    std::size_t depth_limit = 1000;
    const std::string* acting = nullptr;    // the rule whose callback is running
    bool exposes = false;                   // what that rule emits leaves its stack too
    ring<parcel>* level_above = nullptr;    // takes what is emitted, inside a stack
    const void* stack = nullptr;            // the outermost that is running
    const void* origin = nullptr;           // the stack that let out the event being taken
    const std::string* instance = nullptr;  // the scenario's that is running
    shard_gate* shard = nullptr;            // in a sharded engine
    bool muted = false;                     // only the callbacks that emit are called
    bool changed_by_hand = false;           // since a durable engine last looked
    backlog waiting;
    fault_log faults;
    directory listed;
    std::function<void()> finish;  // takes the backlog and raises the errors, unless a callback is running

    bool busy() const { return acting != nullptr; }

    // For a change that the host makes without an input, and that a replay would therefore not make again.
    void note_change_by_hand() { changed_by_hand = changed_by_hand || !busy(); }

    // The last step of every call from the host.
    VIGIL_INLINE void conclude() const {
        if (unfinished) [[unlikely]]
            finish();
    }

    void wake_by(timestamp due) { quiet_until = sooner(quiet_until, due); }

    void fail(error_kind kind, std::string_view rule, const std::string& problem) {
        unfinished = true;
        faults.add(kind, rule, whereabouts() + problem);
    }

    // Runs a condition or a field. What it throws becomes an error of the rule, and the engine goes on.
    VIGIL_INLINE void guard([[maybe_unused]] const std::string& rule, const auto& action) {
#if __cpp_exceptions
        try {
            action();
        } catch (...) {
            note_exception(error_kind::condition_threw, rule);
        }
#else
        action();
#endif
    }

    [[gnu::cold, gnu::noinline]] void note_exception(error_kind kind, std::string_view rule) {
        unfinished = true;
        faults.add_current_exception(kind, rule, whereabouts());
    }

    std::string_view acting_rule() const { return acting != nullptr ? *acting : std::string_view{}; }

    template <class Event>
    void post(Event&& event, const void* from = nullptr) {
        if (depth >= depth_limit) [[unlikely]]
            return cut_chain(type_name<std::remove_cvref_t<Event>>());
        unfinished = true;
        waiting.add(std::forward<Event>(event), depth + 1, from);
    }

    // What a part gives out, as opposed to what a callback pushes.
    template <class Event>
    void emit(Event&& event) {
        if (level_above != nullptr) {
            waiting.add_to(*level_above, std::as_const(event));
            if (!exposes) return;
        }
        post(std::forward<Event>(event), stack);
    }

private:
    std::string whereabouts() const {
        return instance != nullptr ? fmt::format("in instance \"{}\", ", *instance) : "";
    }

    [[gnu::cold, gnu::noinline]] void cut_chain(std::string_view event) {
        fail(error_kind::chain_limit, acting_rule(),
             fmt::format("a chain of emitted events is more than {} deep, so a {} was cut from it; look for rules "
                         "that feed each other, or raise max_chain_depth",
                         depth_limit, event));
    }
};

// While a callback runs, whatever it asks of the engine is put off until the current event is finished.
class acting_scope {
public:
    acting_scope(engine_core& core, const std::string& rule) : core_(core), outer_(core.acting) {
        if (core_.shard != nullptr) [[unlikely]]
            core_.shard->enter();
        core_.acting = &rule;
    }
    acting_scope(const acting_scope&) = delete;
    acting_scope& operator=(const acting_scope&) = delete;
    ~acting_scope() {
        core_.acting = outer_;
        if (core_.shard != nullptr) [[unlikely]]
            core_.shard->leave();
    }

private:
    engine_core& core_;
    const std::string* outer_;  // a subscriber is called inside the action of the rule that publishes
};

class view_library;

// A friend of each kind of engine, through which a durable engine reaches its cores.
struct engine_access;

// Where a part runs. The instances of a scenario share a pool and some views, and each has a name.
struct lodging {
    block_pool* pool = nullptr;
    std::string_view instance{};
    view_library* library = nullptr;
};

// What one rule has of its own, whatever its pattern.
struct workspace {
    explicit workspace(std::string rule, const lodging& home = {})
        : own_pool(home.pool != nullptr ? nullptr : std::make_unique<block_pool>()),
          pool(home.pool != nullptr ? *home.pool : *own_pool),
          name(std::move(rule)),
          instance(home.instance),
          library(home.library) {}

    std::size_t bytes() const { return own_pool ? sizeof(block_pool) + own_pool->bytes() : 0; }

    std::unique_ptr<block_pool> own_pool;
    block_pool& pool;
    std::string name;
    std::string_view instance;
    view_library* library;
};

}  // namespace vigil::detail
