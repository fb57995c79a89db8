// The general way to run a pattern: an attempt per opening event, moved by the inputs that its indexes let through.
#pragma once

#include <cstdint>
#include <vigil/engine/attempt_mover.hpp>

namespace vigil::detail {

// One that Opens nothing only runs the attempts that it adopts.
template <class Rule, bool Opens = true>
class attempt_matcher : public attempt_mover<Rule> {
    using rule_plan = plan<Rule>;
    using chosen = index_plan<Rule>;
    using attempt = attempt_of<Rule>;
    using partition = typename attempt_store<Rule>::partition;
    using key = typename keying_of<Rule>::key;

public:
    using attempt_mover<Rule>::attempt_mover;

    template <class Event>
    VIGIL_INLINE void on_event(const Event& event, engine_core& core) {
        const std::uint64_t passed = screen(event, core);
        if (passed == 0) return;
        if constexpr (rule_plan::template is_broadcast<Event>) {
            candidates<attempt> found{this->crowd_};
            this->store_.find_waiting(event, passed, this->store_.partitions().vacant(), nullptr, core, found);
            advance_across_keys(event, passed, found, core);
        } else {
            this->running_.with_key(event, core,
                                    [&](coded<key> owner) VIGIL_INLINED { on_keyed(event, passed, owner, core); });
        }
    }

    VIGIL_INLINE void on_instant(engine_core& core) {
        candidates<attempt> found{this->crowd_};
        this->store_.find_due(core.now, found);
        if constexpr (listener_bits<instant> != 0) {
            this->running_.for_each_changed([&](coded<key> owner, const auto&) VIGIL_INLINED {
                this->store_.find_waiting(instant{}, every_step, this->store_.find_home(owner), &owner, core, found);
            });
        }
        advance_across_keys(instant{}, every_step, found, core);
        this->store_.foresee_deadlines();
        if constexpr (opener_bits<instant> != 0) {
            if (!opens<instant>(every_step)) return;
            this->running_.for_each_changed([&](coded<key> owner, const auto& rank) VIGIL_INLINED {
                rank.attend(sweep::watches, core.shard);
                advance(instant{}, every_step, owner, &this->store_.find_home(owner), candidates<attempt>{this->crowd_},
                        core);
            });
        }
    }

    VIGIL_INLINE timestamp next_due() const { return this->store_.next_due(); }
    bool misses_cache() const { return this->store_.misses_cache(); }

    template <sight Sight, class Event>
    VIGIL_INLINE void foresee([[maybe_unused]] std::uint64_t code) {
        if constexpr (rule_plan::can_wait) this->store_.template foresee<Sight>(code);
    }

protected:
    // Tests, once for all attempts, the terms of each step that read only the event.
    template <class Event>
    VIGIL_INLINE std::uint64_t screen(const Event& event, engine_core& core) const {
        std::uint64_t passed = 0;
        for_each_type<typename rule_plan::screened>([&]<class Step>() VIGIL_INLINED {
            if constexpr (std::is_same_v<input_of<Step>, Event>) {
                bool fits = !rule_plan::template is_unique<Step> && this->running_.template may_concern<Step>();
                if constexpr (rule_plan::template is_unique<Step>) {
                    core.guard(this->running_.space.name, [&]() VIGIL_INLINED {
                        fits = passes_screen(find_node<Step>(this->running_.root()), event, core.now);
                    });
                }
                passed |= fits ? rule_plan::template bit_of<Step> : 0;
            }
        });
        return passed;
    }

    // Where most events move nothing, the work is kept out of line, so that the test for that stays small.
    template <class Event>
    VIGIL_INLINE void on_keyed(const Event& event, std::uint64_t passed, coded<key> owner, engine_core& core) {
        constexpr bool only_moves = opener_bits<Event> == 0;
        constexpr bool looks_up = rule_plan::can_wait && (!only_moves || chosen::template needs_partition_for<Event>);
        constexpr bool is_gated = only_moves && chosen::template is_gated_for<Event>;
        if (only_moves && !is_gated && this->store_.size() == 0) return;
        partition& home = looks_up ? this->store_.find_home(owner) : this->store_.partitions().vacant();
        if constexpr (is_gated) {
            if (this->store_.may_have_waiting(event, home, core.now)) [[unlikely]]
                look_up_out_of_line(detached(event), passed, detached(owner.key), home, core);
        } else {
            look_up(event, passed, owner, home, core);
        }
    }

private:
    template <class Input>
    static constexpr std::uint64_t opener_bits =
        Opens ? rule_plan::template bits_for<typename rule_plan::openers, Input> : 0;

    template <class Input>
    static constexpr std::uint64_t listener_bits = rule_plan::template bits_for<typename rule_plan::listeners, Input>;

    // Whether a fresh attempt is worth trying.
    template <class Input>
    VIGIL_INLINE bool opens(std::uint64_t passed) const {
        if constexpr (rule_plan::opens_on_turning) {
            if (!this->running_.watches.has_any_turned_true()) return false;
        }
        return (passed & opener_bits<Input>) != 0;
    }

    [[gnu::noinline]] void look_up_out_of_line(const auto& event, std::uint64_t passed, const key& owner,
                                               partition& home, engine_core& core) {
        look_up(event, passed, {owner, home.code}, home, core);
    }

    template <class Event>
    VIGIL_INLINE void look_up(const Event& event, std::uint64_t passed, coded<key> owner, partition& home,
                              engine_core& core) {
        candidates<attempt> found{this->crowd_};
        if constexpr (!chosen::template takes_turns<Event>) {
            this->store_.find_waiting(event, passed, home, &owner, core, found);
            if (found.empty() && !opens<Event>(passed)) return;
        }
        advance(event, passed, owner, &home, found, core);
    }

    // One key's attempts see the input, and then a fresh one does.
    template <class Input>
    VIGIL_INLINE void advance(const Input& input, std::uint64_t passed, coded<key> owner, partition* home,
                              [[maybe_unused]] const candidates<attempt>& found, engine_core& core) {
        const arrival_number arrival = ++this->arrivals_;
        [[maybe_unused]] const auto show = [&](auto& waiting) VIGIL_INLINED {
            turn<Rule> now{{this->running_, core, &owner.key}, arrival, passed};
            home = &this->store_.home_of(waiting);
            return this->move(waiting, input, now).bound();
        };
        if constexpr (chosen::template takes_turns<Input>) {
            if ((passed & listener_bits<Input>) != 0) this->store_.offer_in_turn(input, *home, owner, core, show);
        } else if constexpr (!is_instant<Input> && listener_bits<Input> != 0) {
            found.for_each(show);
        }
        if constexpr (opener_bits<Input> != 0) {
            turn<Rule> now{{this->running_, core, &owner.key}, arrival, passed};
            if (opens<Input>(passed) && this->may_open(*home) && !this->running_.has_had_enough(owner.key))
                this->try_to_open(input, now, owner, home);
        }
        if constexpr (rule_plan::can_wait) {
            if (!this->drop_matched_keys()) this->store_.release(*home);
        }
    }

    // For a broadcast or an instant.
    template <class Input>
    VIGIL_INLINE void advance_across_keys(const Input& input, std::uint64_t passed, const candidates<attempt>& found,
                                          engine_core& core) {
        const arrival_number arrival = ++this->arrivals_;
        found.for_each([&](attempt& waiting) VIGIL_INLINED {
            waiting.mark.attend(sweep::attempts, core.shard);
            partition& home = this->store_.home_of(waiting);
            const key& owner = this->store_.key_of(waiting);
            turn<Rule> now{{this->running_, core, &owner}, arrival, passed};
            this->move(waiting, input, now);
            this->store_.release(home);
        });
        this->drop_matched_keys();
    }
};

}  // namespace vigil::detail
