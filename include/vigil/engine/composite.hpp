// The base of a runner that is made of others. Self has for_each(visit), which visits them in order.
#pragma once

#include <cstddef>
#include <vector>
#include <vigil/engine/part.hpp>

namespace vigil::detail {

template <class Self>
class composite {
public:
    void on_join(engine_core& core) {
        self().for_each([&](auto& runner) { runner.on_join(core); });
    }

    void load(const auto& event, engine_core& core) {
        self().for_each([&](auto& runner) { runner.load(event, core); });
    }

    void silence() {
        self().for_each([](auto& runner) { runner.silence(); });
    }

    void tidy(timestamp now) {
        self().for_each([&](auto& runner) { runner.tidy(now); });
    }

    void reserve(std::size_t attempts, std::size_t keys) {
        self().for_each([&](auto& runner) { runner.reserve(attempts, keys); });
    }

    VIGIL_INLINE timestamp next_due() {
        timestamp due = never;
        self().for_each([&](auto& runner) VIGIL_INLINED { due = sooner(due, runner.next_due()); });
        return due;
    }

    std::size_t pending(timestamp now) {
        std::size_t total = 0;
        self().for_each([&](auto& runner) { total += runner.pending(now); });
        return total;
    }

    std::size_t keys(timestamp now) {
        std::size_t total = 0;
        self().for_each([&](auto& runner) { total += runner.keys(now); });
        return total;
    }

    bool holds_state(timestamp now) {
        bool found = false;
        self().for_each([&](auto& runner) { found = found || runner.holds_state(now); });
        return found;
    }

    void list_statistics(timestamp now, std::vector<rule_statistics>& list) {
        self().for_each([&](auto& runner) { runner.list_statistics(now, list); });
    }

    void list_pending(engine_core& core, std::vector<pending_attempt>& list) {
        self().for_each([&](auto& runner) { runner.list_pending(core, list); });
    }

    VIGIL_INLINE void on_instant(engine_core& core) {
        self().for_each([&](auto& runner) VIGIL_INLINED { runner.on_instant(core); });
    }

    void end_instances(engine_core& core) {
        self().for_each([&](auto& runner) { runner.end_instances(core); });
    }

    void persist(auto& archive, engine_core& core) {
        self().for_each([&](auto& runner) { runner.persist(archive, core); });
    }

    void stop(engine_core& core) {
        self().for_each([&](auto& runner) { runner.stop(core); });
    }

private:
    Self& self() { return static_cast<Self&>(*this); }
};

}  // namespace vigil::detail
