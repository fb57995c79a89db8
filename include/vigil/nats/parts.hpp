// Takes the types out of a part: how it is seated in a partition, what it hears, and what it gives out.
#pragma once

#include <vigil/durable/archive.hpp>
#include <vigil/inspect/describe.hpp>
#include <vigil/live/shards/hints.hpp>
#include <vigil/live/shards/key_slice.hpp>
#include <vigil/nats/events.hpp>
#include <vigil/nats/traits.hpp>

#include <memory>
#include <utility>

namespace vigil {
template <class... Events>
struct broker;
}

namespace vigil::nats::detail {

// The callback that each part is given.
struct write_match {
    transcript* output;  // null if its matches are not published

    [[gnu::noinline]] void operator()(const auto& match) const {
        if (output != nullptr) output->matches.push_back(output->writer.json_of(match, output->ids.next(match)));
    }
};

// What runs in a part's place. nats/subscriptions.hpp has another for a broker.
template <class Part>
struct adapter {
    static_assert(!core::is_kind<Part, broker>,
                  "a broker in a cluster needs <vigil/nats/subscriptions.hpp>: include it.");

    using traits = core::shard_traits<Part>;
    static constexpr bool gives_notices = false;

    static auto adapt(const Part& part, transcript& output, bool is_published) {
        auto published = core::also_calling(part, write_match{is_published ? &output : nullptr});
        if constexpr (emitting_order_of<Part>() == emitting_order::by_rank) {
            return live::detail::prepared_for_spreading(published);
        } else {
            return published;
        }
    }
};

template <class Adapted>
class seat_of final : public seat {
public:
    using runner = core::runner_of<Adapted>;

    explicit seat_of(Adapted part) : runner_(std::move(part), core::lodging{}) {}

    void on_join(core::engine_core& running) override { runner_.on_join(running); }
    void on_instant(core::engine_core& running) override { runner_.on_instant(running); }
    void end_instances(core::engine_core& running) override { runner_.end_instances(running); }
    timestamp next_due() override { return runner_.next_due(); }
    void tidy(timestamp now) override { runner_.tidy(now); }
    void persist(durable::detail::archive& archive, core::engine_core& running) override {
        runner_.persist(archive, running);
    }

    template <class Event, bool IsSpread>
    static hearing hearing_of() {
        constexpr bool loads = core::has<typename runner::loadable_events, Event>;
        hearing made{&type_of<Event>, handler<Event>([](runner& self, auto&... given) { self.on_event(given...); })};
        if constexpr (loads) made.load = handler<Event>([](runner& self, auto&... given) { self.load(given...); });
        if constexpr (requires { requires IsSpread && core::has<typename core::plan<Adapted>::keyed_events, Event>; }) {
            using keying = core::keying_of<Adapted>;
            made.hash = &hash_key_of<keying, Event>;
            made.keying = &core::type_token<core::types<typename keying::fields, typename keying::key>>;
            if constexpr (core::has<typename tables_of<Adapted>::events, Event>) {
                made.pass_by = handler<Event>([](runner& self, auto&... given) { self.pass_by(given...); });
                if constexpr (loads) {
                    made.load_table = handler<Event>([](runner& self, const Event& event, core::engine_core& running) {
                        self.load(event, running);
                        core::quietly([&] { self.forget({keying{}.of(event)}); });
                    });
                }
            }
        }
        return made;
    }

private:
    template <class Event, class Call>
    static hearing::handler handler(Call /*stateless*/) {
        return [](seat& self, const void* event, core::engine_core& running) {
            Call{}(static_cast<seat_of&>(self).runner_, *static_cast<const Event*>(event), running);
        };
    }

    runner runner_;
};

template <class Given>
part_type part_type_of(live::detail::hinted<Given> given) {
    using checked = core::checked_part<Given>;
    using traits = typename adapter<checked>::traits;
    checked part = core::checked(std::move(given.part));
    using seated = seat_of<decltype(adapter<checked>::adapt(part, std::declval<transcript&>(), true))>;

    part_type made{.name = part.name,
                   .gives = std::move(given.pushed),
                   .meets_others = traits::meets_others,
                   .gives_notices = adapter<checked>::gives_notices,
                   .why_whole = why_whole<checked>(),
                   .order = emitting_order_of<checked>()};
    core::for_each_type<typename seated::runner::events>(
        [&]<class Event> { made.hears.push_back(seated::template hearing_of<Event, spreadable<checked>>()); });
    if (made.gives || !traits::may_emit_anything) {
        auto& gives = made.gives ? *made.gives : made.gives.emplace();
        core::for_each_type<typename traits::emits>([&]<class Event> { gives.push_back(&core::type_token<Event>); });
    }
    if constexpr (core::any_rule<checked>) {
        made.values = part.root.describe() + core::describe_options(part);
        made.has_key = core::size_of<typename checked::key_fields> != 0;
        if (part.most_pending != core::default_limit) {
            made.values += fmt::format(".limit({})", part.most_pending);
            if (made.why_whole.empty()) made.why_whole = "limit counts over all its keys";
        }
    }
    made.make_seat = [part = std::move(part)](transcript& output, bool is_published) -> std::unique_ptr<seat> {
        return std::make_unique<seated>(adapter<checked>::adapt(part, output, is_published));
    };
    return made;
}

}  // namespace vigil::nats::detail
