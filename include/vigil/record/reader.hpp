// What all readers share. A reader is a single-pass range of events, and every failure is a read_error.
#pragma once

#include <vigil/record/error.hpp>

#include <concepts>
#include <cstddef>
#include <iterator>

namespace vigil::record {

// next() gives the next event, valid until the next call, or null at the end. where() is the place of that event.
template <class Reader>
concept event_reader = requires(Reader reader) {
    { reader.next() } -> std::same_as<const typename Reader::event_type*>;
    { reader.where() } -> std::same_as<location>;
};

namespace detail {

// Makes a range of a class that has next().
template <class Reader, class Event>
class reader_range {
public:
    using event_type = Event;

    class iterator {
    public:
        using value_type = Event;
        using difference_type = std::ptrdiff_t;

        explicit iterator(Reader& reader) : reader_{&reader}, event_{reader.next()} {}

        const Event& operator*() const { return *event_; }
        const Event* operator->() const { return event_; }
        iterator& operator++() {
            event_ = reader_->next();
            return *this;
        }
        void operator++(int) { ++*this; }
        bool operator==(std::default_sentinel_t) const { return event_ == nullptr; }

    private:
        Reader* reader_;
        const Event* event_;
    };

    [[nodiscard]] iterator begin() { return iterator{static_cast<Reader&>(*this)}; }
    [[nodiscard]] std::default_sentinel_t end() const { return {}; }

private:
    friend Reader;
    reader_range() = default;
};

}  // namespace detail
}  // namespace vigil::record
