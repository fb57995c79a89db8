// The runner of any part, behind virtual calls.
#pragma once

#include <cstddef>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>
#include <vigil/core/archive.hpp>
#include <vigil/engine/rota.hpp>

namespace vigil::detail {

class any_runner {
public:
    using handler = void (*)(any_runner&, const void* event, engine_core&);

    any_runner() = default;
    any_runner(const any_runner&) = delete;
    any_runner& operator=(const any_runner&) = delete;
    virtual ~any_runner() = default;

    // Event types go by their index among the engine's. The handler is null for one that the rule does not hear.
    virtual handler handler_for(std::size_t type) const = 0;
    virtual rota::type_set stirred_by() const = 0;
    virtual void load(const void* event, std::size_t type, engine_core& core) = 0;

    virtual const std::string& name() const = 0;
    virtual void* runner_if(const char* token) = 0;
    virtual void on_join(engine_core& core) = 0;
    virtual void silence() = 0;
    virtual void end_instances(engine_core& core) = 0;
    virtual void on_instant(engine_core& core) = 0;
    virtual timestamp next_due() = 0;
    virtual void tidy(timestamp now) = 0;
    virtual std::size_t pending(timestamp now) = 0;
    virtual std::size_t keys(timestamp now) = 0;
    virtual bool holds_state(timestamp now) = 0;  // false unless it is made of rules
    virtual void list_statistics(timestamp now, std::vector<rule_statistics>& list) = 0;
    virtual void list_pending(engine_core& core, std::vector<pending_attempt>& list) = 0;
    virtual void reserve(std::size_t attempts, std::size_t keys) = 0;
    virtual void persist(value_archive& archive, engine_core& core) = 0;
};

// `Archive` is the type that persist is given, or void if it is never called and so need not be compiled.
template <class Part, class Events, class Archive = void>
class erased_runner final : public any_runner {
    using runner = runner_of<Part>;

public:
    explicit erased_runner(Part part) : inner_(std::move(part), lodging{}) {}

    handler handler_for(std::size_t type) const override {
        handler found = nullptr;
        for_each_type<typename runner::events>([&]<class Event> {
            static_assert(
                for_type<Event, has<Events, Event>>,
                "the rule hears an event type that this any_engine does not list: add it to any_engine<...>.");
            if (type == index_in<Events, Event>) found = &handle<Event>;
        });
        return found;
    }

    rota::type_set stirred_by() const override { return rota::stirring<runner, Events>; }

    void load(const void* event, std::size_t type, engine_core& core) override {
        for_each_type<distinct<typename runner::loadable_events>>([&]<class Event> {
            if (type == index_in<Events, Event>) inner_.load(*static_cast<const Event*>(event), core);
        });
    }

    const std::string& name() const override { return inner_.name(); }
    void* runner_if(const char* token) override { return token == &type_token<runner> ? &inner_ : nullptr; }
    void on_join(engine_core& core) override { inner_.on_join(core); }
    void silence() override { inner_.silence(); }
    void end_instances(engine_core& core) override { inner_.end_instances(core); }
    void on_instant(engine_core& core) override { inner_.on_instant(core); }
    timestamp next_due() override { return inner_.next_due(); }
    void tidy(timestamp now) override { inner_.tidy(now); }
    std::size_t pending(timestamp now) override { return inner_.pending(now); }
    std::size_t keys(timestamp now) override { return inner_.keys(now); }
    bool holds_state([[maybe_unused]] timestamp now) override {
        if constexpr (is_made_of_rules<Part>) return inner_.holds_state(now);
        return false;
    }
    void list_statistics(timestamp now, std::vector<rule_statistics>& list) override {
        inner_.list_statistics(now, list);
    }
    void list_pending(engine_core& core, std::vector<pending_attempt>& list) override {
        inner_.list_pending(core, list);
    }
    void reserve(std::size_t attempts, std::size_t keys) override { inner_.reserve(attempts, keys); }
    void persist([[maybe_unused]] value_archive& archive, [[maybe_unused]] engine_core& core) override {
        if constexpr (!std::is_void_v<Archive>) inner_.persist(static_cast<Archive&>(archive), core);
    }

private:
    template <class Event>
    static void handle(any_runner& self, const void* event, engine_core& core) {
        static_cast<erased_runner&>(self).inner_.on_event(*static_cast<const Event*>(event), core);
    }

    runner inner_;
};

}  // namespace vigil::detail
