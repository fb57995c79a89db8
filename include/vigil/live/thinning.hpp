// Passes on only the latest event of each key and interval, as of the interval's last nanosecond.
#pragma once

#include <vigil/live/event_keys.hpp>
#include <vigil/live/outlet.hpp>
#include <vigil/live/saving.hpp>

#include <algorithm>
#include <cstddef>
#include <memory>
#include <utility>
#include <vector>

namespace vigil::live::detail {

// What a thinning holds, whatever its key.
template <class... Events>
class survivors {
public:
    std::vector<payload<Events...>> latest;  // in the order in which their keys first came
    timestamp now;
    timestamp interval_ends = far_off;

    virtual ~survivors() = default;

    // Two lists. The keys are read from the events again, so they may be others.
    void persist(auto& archive) {
        if (archive.restoring()) clear();
        archive.common(now, interval_ends);
        persist_payloads(archive, latest, [&](const payload<Events...>& restored) {
            archive.require(keep(restored), "an event of a type that it thins");
        });
    }

private:
    // Returns false for an event that has no key.
    virtual bool keep(const payload<Events...>& event) = 0;
    virtual void clear() = 0;
};

template <class Fields, class... Events>
class thinning final : public receiver<Events...>, public survivors<Events...> {
    using survivors<Events...>::latest;
    using survivors<Events...>::now;
    using survivors<Events...>::interval_ends;

public:
    thinning(std::unique_ptr<receiver<Events...>> next, nanoseconds interval, std::size_t capacity, counter& dropped,
             error_sink& errors)
        : next_(std::move(next)), interval_(interval), capacity_(capacity), dropped_(&dropped), errors_(&errors) {}

    void push(const payload<Events...>& event, timestamp time) override {
        move_to(time);
        bool is_kept = false;
        errors_->guard([&] { is_kept = keep(event); });
        if (!is_kept) return next_->push(event, time);
        if (interval_ends == far_off) interval_ends = next_multiple(time);
        if (latest.size() >= capacity_) pass_on(time);
    }

    void advance_to(timestamp time) override {
        move_to(time);
        next_->advance_to(time);
    }

    timestamp next_deadline() override { return std::min(interval_ends, next_->next_deadline()); }

    void flush() override {
        pass_on(now);
        next_->flush();
    }

private:
    struct place {
        std::size_t position;
    };
    using keys = event_keys<place, Fields, Events...>;

    bool keep(const payload<Events...>& event) override {
        bool is_kept = false;
        keys_.find_or_insert(event, [&](auto found, bool is_new) {
            is_kept = true;
            if (is_new) {
                found.value().position = latest.size();
                latest.push_back(event);
                kept_.push_back(found);
            } else {
                vigil::detail::remake(latest[found.value().position], event);
                dropped_->add();
            }
        });
        return is_kept;
    }

    timestamp next_multiple(timestamp time) const {
        const nanoseconds into = time.time_since_epoch() % interval_;
        return time - into + (into < into.zero() ? into.zero() : interval_);
    }

    void move_to(timestamp time) {
        if (time >= interval_ends) pass_on(interval_ends - nanoseconds{1});
        now = time;
    }

    void pass_on(timestamp time) {
        for (const payload<Events...>& each : latest) next_->push(each, time);
        clear();
    }

    void clear() override {
        for (const auto& key : kept_) key.erase();
        kept_.clear();
        latest.clear();
        interval_ends = far_off;
    }

    std::unique_ptr<receiver<Events...>> next_;
    nanoseconds interval_;
    std::size_t capacity_;
    counter* dropped_;
    error_sink* errors_;
    keys keys_;
    std::vector<typename keys::entry> kept_;
};

}  // namespace vigil::live::detail
