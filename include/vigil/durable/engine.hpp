// durable::engine<Events...>: journals an engine's inputs in a folder, and recovers from it. docs/recovery.md is the
// manual.
#pragma once

#include <vigil/durable/keeper.hpp>
#include <vigil/record/journal/writer.hpp>

#include <chrono>
#include <concepts>
#include <cstddef>
#include <memory>
#include <optional>
#include <utility>

namespace vigil::durable {

// It lists the types that the host gives it, and belongs to one thread at a time. A failure of the disk or of an output
// is an `error` of kind `storage`, after which it takes no more: make the folder and the engines anew.
template <std::default_initializable... Events>
    requires(sizeof...(Events) > 0)
class engine {
    using listed = vigil::detail::types<Events...>;
    using journal = record::detail::block_writer;

public:
    // Restores and replays what the folder holds. `others` are saved with the detector; all must outlive this.
    template <savable Detector, savable... Others>
    engine(folder& home, Detector& detector, Others&&... others)
        : subject_(std::make_unique<detail::subject_of<Detector, detail::group<Others...>, Events...>>(
              detector, together(std::forward<Others>(others)...))),
          keeper_(home, *subject_) {
        static_assert(
            (!requires { others.add_source(); } && ...),
            "a replay does not pass through a sequencer, so one that is saved here would release events twice: "
            "commit its snapshot as the text of a resume_at.");
        keeper_.recover();
    }

    // An event, a std::variant of events, or a range of either. After a crash, a call has been taken whole or not at
    // all.
    template <class Input>
    void push(Input&& input, const std::optional<resume_at>& source = {}) {
        take(input, source, [&]<class Event>(const Event& event, journal* to) {
            const timestamp time = vigil::detail::time_of(event);
            if (to != nullptr) record::detail::add_entry(*to, detail::code_of_push(type_of<Event>()), event);
            pass_on(event, time, to);
        });
    }

    template <class Input, class Duration>
    void push(const Input& input, std::chrono::sys_time<Duration> at, const std::optional<resume_at>& source = {}) {
        const timestamp time = vigil::detail::to_timestamp(at);
        take(input, source, [&]<class Event>(const Event& event, journal* to) {
            constexpr auto code = detail::code_of_push(type_of<Event>()) | record::detail::stamped_entry;
            if (to != nullptr) record::detail::add_entry(*to, code, time, event);
            pass_on(event, time, to);
        });
    }

    template <class Input>
    void load(Input&& input, const std::optional<resume_at>& source = {}) {
        take(input, source, [&]<class Event>(const Event& event, journal* to) {
            if (to == nullptr) return subject_->load(type_of<Event>(), &event);
            record::detail::add_entry(*to, detail::code_of_load(type_of<Event>(), sizeof...(Events)), event);
            keeper_.count_event();
            keeper_.give([&] { subject_->load(type_of<Event>(), &event); });
        });
    }

    template <class Duration>
    void advance_to(std::chrono::sys_time<Duration> at, const std::optional<resume_at>& source = {}) {
        const timestamp time = vigil::detail::to_timestamp(at);
        command(source, [&] { subject_->advance_to(time); }, record::detail::clock_entry, time);
    }

    void end_instances(const std::optional<resume_at>& source = {}) {
        command(source, [&] { subject_->end_instances(); }, detail::code_of_end(sizeof...(Events)));
    }

    // The source has moved on without an input.
    void skip_to(const resume_at& source) {
        keeper_.refuse_in_callback("skip_to");
        keeper_.take(&source, [](journal&) {});
    }

    // Runs what shards have gathered, and commits if that is due. A sequencer calls it at each poll.
    void flush() {
        keeper_.refuse_in_callback("flush");
        keeper_.take(nullptr, [&](journal&) { keeper_.give([&] { subject_->flush(); }); });
    }

    // Returns once all that was taken would survive a power cut, and its matches have been given to the outputs.
    void commit() { keeper_.commit(); }

    // Commits, and starts a snapshot. The second returns once none is being written.
    void take_snapshot() { keeper_.take_snapshot(); }
    void await_snapshot() { keeper_.await_snapshot(); }

    // Commits, and leaves a snapshot with nothing to replay. The destructor does too, unless only the host commits.
    void close() { keeper_.close(); }

    // As of the last commit. At the start, it is where the source must resume.
    [[nodiscard]] const source_position& acknowledged() const { return keeper_.acknowledged(); }
    [[nodiscard]] const recovery_report& recovery() const { return keeper_.recovery(); }

    [[nodiscard]] std::optional<timestamp> next_deadline() const { return subject_->next_deadline(); }
    [[nodiscard]] std::optional<timestamp> now() const { return vigil::detail::if_started(keeper_.now()); }

private:
    template <class Event>
    static constexpr std::size_t type_of() {
        static_assert(vigil::detail::for_type<Event, vigil::detail::has<listed, Event>>,
                      "this durable engine does not list this event type: add it to durable::engine<...>.");
        return vigil::detail::index_in<listed, Event>;
    }

    // `visit` takes each event, with the journal, or with null if a callback is the caller.
    template <class Input>
    VIGIL_INLINE void take(Input& input, const std::optional<resume_at>& source, const auto& visit) {
        const auto visit_all = [&](journal* to) VIGIL_INLINED {
            vigil::detail::for_each_event_in<listed>(input, [&](const auto& event) { visit(event, to); }, [] {});
        };
        if (keeper_.is_called_back()) [[unlikely]]
            return visit_all(nullptr);
        keeper_.take(source ? &*source : nullptr, [&](journal& to) VIGIL_INLINED {
            visit_all(&to);
            if constexpr (vigil::detail::range_of_events<Input, listed>) keeper_.give([&] { subject_->flush(); });
        });
    }

    template <class Event>
    VIGIL_INLINE void pass_on(const Event& event, timestamp time, const journal* to) {
        const auto push_it = [&] { subject_->pushers[type_of<Event>()](*subject_, &event, time); };
        if (to == nullptr) return push_it();
        keeper_.count_event();
        keeper_.give(push_it);
    }

    void command(const std::optional<resume_at>& source, const auto& obey, const auto&... entry) {
        if (keeper_.is_called_back()) return obey();
        keeper_.take(source ? &*source : nullptr, [&](journal& to) {
            record::detail::add_entry(to, entry...);
            keeper_.give(obey);
        });
    }

    std::unique_ptr<detail::subject> subject_;
    detail::keeper keeper_;
};

}  // namespace vigil::durable
