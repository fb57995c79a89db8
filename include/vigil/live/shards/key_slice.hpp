// One shard's share of a rule: the keys that hash to it, and every table.
#pragma once

#include <cstdint>
#include <memory>
#include <utility>
#include <vigil/live/shards/crew.hpp>

namespace vigil::live::detail {

// The copies of the result call the same callback objects, so one with state of its own works as in one engine.
template <core::any_rule Rule>
auto prepared_for_spreading(const Rule& given) {
    auto rule = given.with_action(core::spreading{});
    auto shared = std::make_shared<decltype(rule.actions)>(rule.actions);
    core::hana::at_c<core::size_of<typename Rule::action_types>>(rule.actions).actions = std::move(shared);
    return rule;
}

template <class Rule>
struct key_slice {
    Rule rule;
    share own;

    class runner : public core::detector<Rule> {
        using whole = core::detector<Rule>;
        using keying = core::keying_of<Rule>;

        template <class Event>
        static constexpr bool has_key = core::has<typename core::plan<Rule>::keyed_events, Event>;

    public:
        runner(key_slice given, const core::lodging& home) : whole(std::move(given.rule), home), own_(given.own) {}

        template <class Event>
        VIGIL_INLINE void on_event(const Event& event, core::engine_core& running) {
            ++events_;
            if constexpr (has_key<Event>) {
                if (!owns(event)) return whole::pass_by(event, running);
            }
            begin(!has_key<Event>, running);
            whole::on_event(event, running);
        }

        template <class Event>
        void load(const Event& event, core::engine_core& running) {
            whole::load(event, running);
            if constexpr (has_key<Event>) {
                if (!owns(event)) core::quietly([&] { whole::forget({keys_.of(event)}); });
            }
        }

        void on_instant(core::engine_core& running) {
            begin(true, running);
            whole::on_instant(running);
        }

        void end_instances(core::engine_core& running) {
            begin(true, running);
            whole::end_instances(running);
        }

    private:
        // An event whose key cannot be read goes to the first shard, which reports that.
        VIGIL_INLINE bool owns(const auto& event) const {
            bool owned = own_.index == 0;
            core::quietly([&]() VIGIL_INLINED { owned = own_.owns(core::code_of(keys_.of(event))); });
            return owned;
        }

        VIGIL_INLINE void begin(bool is_across_keys, core::engine_core& running) const {
            running.shard->event_number = events_;
            running.shard->is_across_keys = is_across_keys;
            running.shard->attending = {};
        }

        keying keys_;
        share own_;
        // Every share counts them all. What is restored ranks under the first, so all that is new must come later.
        std::uint64_t events_ = 2;
    };
};

}  // namespace vigil::live::detail
