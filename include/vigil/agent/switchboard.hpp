// Numbers the requests of a kind, sends each to its service, and files each reply with the call that awaits it.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <utility>
#include <vigil/agent/running_kind.hpp>

namespace vigil::detail::agents {

// The engine keeps it by the kind's name, so that a kind that replaces another goes on from the same number.
struct request_counter {
    std::int64_t next = std::numeric_limits<std::int64_t>::min();

    // A number is never below the time, so that a restarted process does not take the replies to the one before.
    std::int64_t take(std::size_t count, timestamp now) {
        const std::int64_t first = std::max<std::int64_t>(next, now.time_since_epoch().count());
        next = first + static_cast<std::int64_t>(count);
        return first;
    }
};

template <class Kind>
class switchboard {
    using id = typename Kind::plan_type::id;

public:
    explicit switchboard(running_kind<Kind>& running) : running_(running) {}

    void on_join(engine_core& core) { numbers_ = &core.listed.shared<request_counter>(running_.space.name); }

    // The checksum too, so that its tickets still work if the kind has been renamed.
    void persist(auto& archive) { archive.common(running_.checksum, numbers_->next); }

    template <class Call>
    VIGIL_INLINE void ask_all(auto& requests, const id& agent, Call& call, engine_core& core) {
        call.first = numbers_->take(Call::size, core.now);
        for_each_index<Call::size>([&]<std::size_t I>()
                                       VIGIL_INLINED { ask<I>(hana::at_c<I>(requests), agent, call, core); });
    }

    // Returns whether the call was waiting for it.
    template <class Value, class Call>
    VIGIL_INLINE bool take(const reply<id, Value>& given, Call& call, engine_core& core) {
        bool taken = false;
        for_each_index<Call::size>([&]<std::size_t I>() VIGIL_INLINED {
            if constexpr (std::is_same_v<typename Call::template route_at<I>::answered, Value>) {
                if ((call.awaited & bit<I>) == 0 || given.request != call.first + std::int64_t{I}) return;
                call.awaited &= ~bit<I>;
                running_.run("a hook", given.agent, core, [&] { keep<I>(given.value, given.agent, call, core); });
                taken = true;
            }
        });
        return taken;
    }

private:
    template <std::size_t I>
    static constexpr std::uint64_t bit = std::uint64_t{1} << I;

    // A request whose hook or service throws has no reply, and is not waited for.
    template <std::size_t I>
    void ask(auto& request, const id& agent, auto& call, engine_core& core) {
        running_.run("a service or hook", agent, core, [&] {
            auto sent = through_hooks<on_the_way_out>(std::move(request), agent, running_.options, core);
            auto& server = option<serves<decltype(sent)>>(running_.options);
            if (auto answer =
                    server.ask(std::move(sent), core, agent, running_.checksum, call.first + std::int64_t{I})) {
                keep<I>(std::move(*answer), agent, call, core);
            } else {
                call.awaited |= bit<I>;
            }
        });
    }

    template <std::size_t I, class Value>
    void keep(Value&& value, const id& agent, auto& call, engine_core& core) {
        hana::at_c<I>(call.replies)
            .emplace(through_hooks<on_the_way_back>(std::forward<Value>(value), agent, running_.options, core));
    }

    running_kind<Kind>& running_;
    request_counter* numbers_ = nullptr;
};

}  // namespace vigil::detail::agents
