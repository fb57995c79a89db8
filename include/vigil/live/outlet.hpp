// Where ordered events go: through any thinning, to the journal and the engine.
#pragma once

#include <vigil/live/envelope.hpp>
#include <vigil/live/error_sink.hpp>

#include <algorithm>
#include <concepts>
#include <memory>
#include <optional>
#include <utility>

namespace vigil::live {

// A record::journal_writer, or anything that is called as one.
template <class Target, class... Events>
concept takes_events = requires(Target& target, timestamp time, const Events&... events) {
    (target.push(events, time), ...);
    target.advance_to(time);
};

// An engine, or anything that is called as one.
template <class Target, class... Events>
concept drivable = takes_events<Target, Events...> && requires(Target& target) {
    { target.next_deadline() } -> std::convertible_to<std::optional<timestamp>>;
};

namespace detail {

template <class... Events>
class receiver {
public:
    virtual ~receiver() = default;

    // Only a journal throws. The others give their errors to a sink.
    virtual void push(const payload<Events...>& event, timestamp time) = 0;
    virtual void advance_to(timestamp time) = 0;
    virtual timestamp next_deadline() { return far_off; }
    virtual void flush() = 0;
};

template <class Journal, class... Events>
class journal_receiver final : public receiver<Events...> {
public:
    explicit journal_receiver(Journal& journal) : journal_(&journal) {}

    void push(const payload<Events...>& any, timestamp time) override {
        with_event(any, [&]<class Event>(const Event& event) {
            if constexpr (vigil::detail::stamped<Event>) {
                if (stamp_of(event) == time) return journal_->push(event);  // which takes less room
            }
            return journal_->push(event, time);
        });
    }
    void advance_to(timestamp time) override { journal_->advance_to(time); }
    void flush() override { journal_->flush(); }

private:
    Journal* journal_;
};

// The journal, if there is one. Its first failure is reported and ends it, and the engine carries on.
template <class... Events>
class journal_slot {
public:
    explicit journal_slot(error_sink& errors) : errors_(&errors) {}

    void set(std::unique_ptr<receiver<Events...>> journal) {
        flush();
        journal_ = std::move(journal);
    }

    VIGIL_INLINE void write(const auto& entry) {
        if (journal_ && !errors_->guard([&] { entry(*journal_); })) journal_.reset();
    }

    void flush() {
        write([](auto& recorder) { recorder.flush(); });
    }

private:
    error_sink* errors_;
    std::unique_ptr<receiver<Events...>> journal_;
};

template <class Target, class... Events>
class outlet final : public receiver<Events...> {
public:
    outlet(Target& target, journal_slot<Events...>& journal, error_sink& errors)
        : target_(&target), journal_(&journal), errors_(&errors) {}

    void push(const payload<Events...>& any, timestamp time) override {
        journal_->write([&](auto& recorder) { recorder.push(any, time); });
        errors_->guard([&] { with_event(any, [&](const auto& event) { target_->push(event, time); }); });
    }

    void advance_to(timestamp time) override {
        journal_->write([&](auto& recorder) { recorder.advance_to(time); });
        errors_->guard([&] { target_->advance_to(time); });
    }

    // A target may gather what it is given, and work on it later.
    void flush() override {
        if constexpr (requires { target_->flush(); }) errors_->guard([&] { target_->flush(); });
    }

    timestamp next_deadline() override {
        flush();
        const std::optional<timestamp> due = target_->next_deadline();
        return std::min(due.value_or(far_off), far_off);
    }

private:
    Target* target_;
    journal_slot<Events...>* journal_;
    error_sink* errors_;
};

}  // namespace detail
}  // namespace vigil::live
