// Several recordings as one, in order of time.
#pragma once

#include <vigil/record/any_reader.hpp>

#include <boost/mp11/algorithm.hpp>

#include <cstddef>
#include <functional>
#include <optional>
#include <queue>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

namespace vigil::record {

// What to do with an event that is older than the one before it in its own file.
enum class out_of_order { refuse, keep };

// Holds one event of each input. At equal times, the input that was given first goes first.
template <event_reader Reader>
class merged_reader : public detail::reader_range<merged_reader<Reader>, typename Reader::event_type> {
public:
    merged_reader(std::vector<Reader> readers, out_of_order policy) : policy_{policy} {
        for (Reader& reader : readers) inputs_.push_back({std::move(reader)});
        for (std::size_t index = inputs_.size(); index-- > 0;) spent_.push_back(index);
    }

    [[nodiscard]] const typename Reader::event_type* next() {
        // An input that throws stays on the list, so that reading can go on after a bad row.
        for (; !spent_.empty(); spent_.pop_back()) advance(spent_.back());
        if (waiting_.empty()) return nullptr;
        latest_ = spent_.emplace_back(waiting_.top().second);
        waiting_.pop();
        return inputs_[latest_].event;
    }

    [[nodiscard]] location where() const { return inputs_.empty() ? location{} : inputs_[latest_].reader.where(); }
    [[nodiscard]] std::optional<timestamp> stamp() const {
        return inputs_.empty() ? std::nullopt : detail::stamp_of(inputs_[latest_].reader);
    }

private:
    struct input {
        Reader reader;
        const typename Reader::event_type* event = nullptr;
        timestamp time = timestamp::min();
    };
    using turn = std::pair<timestamp, std::size_t>;

    void advance(std::size_t index) {
        input& from = inputs_[index];
        from.event = from.reader.next();
        if (from.event == nullptr) return;
        const timestamp time = detail::time_of_latest(from.reader, *from.event);
        if (time < from.time && policy_ == out_of_order::refuse) {
            throw read_error{from.reader.where(),
                             "expected a time no earlier than the one before it: read this file with sorted_by_time(), "
                             "or merge with out_of_order::keep"};
        }
        from.time = time;
        waiting_.emplace(time, index);
    }

    out_of_order policy_;
    std::vector<input> inputs_;
    std::vector<std::size_t> spent_;  // the inputs whose event has been given out, or not yet read
    std::priority_queue<turn, std::vector<turn>, std::greater<>> waiting_;
    std::size_t latest_ = 0;
};

namespace detail {

template <class Event>
struct as_variant : std::type_identity<std::variant<Event>> {};
template <class... Events>
struct as_variant<std::variant<Events...>> : std::type_identity<std::variant<Events...>> {};

// The one type if all are the same, and otherwise a variant of every event among them.
template <class... Events>
using common_event =
    std::conditional_t<boost::mp11::mp_same<Events...>::value, boost::mp11::mp_front<boost::mp11::mp_list<Events...>>,
                       boost::mp11::mp_unique<boost::mp11::mp_append<typename as_variant<Events>::type...>>>;

}  // namespace detail

template <event_reader Reader>
[[nodiscard]] merged_reader<Reader> merge_by_time(std::vector<Reader> readers,
                                                  out_of_order policy = out_of_order::refuse) {
    return {std::move(readers), policy};
}

// The readers may be of different formats and events.
template <event_reader... Readers>
[[nodiscard]] auto merge_by_time(Readers... readers) {
    std::vector<any_reader<detail::common_event<typename Readers::event_type...>>> all;
    (all.emplace_back(std::move(readers)), ...);
    return merge_by_time(std::move(all));
}

}  // namespace vigil::record
