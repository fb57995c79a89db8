// store<Events...>: one SQLite file of events and matches.
#pragma once

#include <chrono>
#include <filesystem>
#include <memory>
#include <utility>
#include <vector>
#include <vigil/core/event_time.hpp>
#include <vigil/history/entry.hpp>
#include <vigil/record/values.hpp>

namespace vigil::history {

// It lists each type that is kept, and each that a kept rule binds. Copies share the file, from any thread. A failure
// is an `error` of kind `storage`. When the last copy goes, it writes what is left, but can only print a failure.
template <class... Events>
class store {
public:
    using entry = history::entry<Events...>;

    // Makes the file, or adds to it.
    explicit store(const std::filesystem::path& file, const options& chosen = {})
        : archive_(std::make_shared<detail::archive>(
              file,
              std::vector<detail::kept_type>{
                  {record::detail::name_of<Events>(), &detail::pubsub::schema_of<Events>()}...},
              chosen)) {}

    // For events that go through no engine.
    template <class Event>
    void push(const Event& event) const {
        push(event, vigil::detail::time_of(event));
    }

    template <class Event, class Duration>
    void push(const Event& event, std::chrono::sys_time<Duration> time) const {
        if (const auto trouble = archive_->add_event(vigil::detail::to_timestamp(time), type_number<Event>(), &event))
            throw error{error_kind::storage, {}, *trouble};
    }

    // Returns once all that was kept so far would survive a power cut.
    void flush() const { archive_->flush(); }

    // It flushes first.
    template <class Type>
    [[nodiscard]] std::vector<entry> find(interest<Type> wanted, const scope& within = {}) const {
        std::vector<entry> found;
        archive_->find(std::move(wanted).template among<Events...>(), within,
                       [&](detail::found_entry& each) { found.emplace_back(each); });
        return found;
    }

    [[nodiscard]] std::vector<gap> gaps() const { return archive_->gaps(); }

    detail::archive& archive() const { return *archive_; }

    template <class Event>
    static constexpr std::size_t type_number() {
        static_assert(vigil::detail::for_type<Event, (std::is_same_v<Event, Events> || ...)>,
                      "this store does not list this event type: add it to store<...>.");
        return vigil::detail::index_in<vigil::detail::types<Events...>, Event>;
    }

private:
    std::shared_ptr<detail::archive> archive_;
};

}  // namespace vigil::history
