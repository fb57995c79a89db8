// Records events and clock advances. It is called as an engine is, so one function can feed both.
#pragma once

#include <vigil/record/journal/blocks.hpp>
#include <vigil/record/journal/codec.hpp>
#include <vigil/record/journal/schema.hpp>
#include <vigil/record/timeline.hpp>

#include <boost/mp11/algorithm.hpp>

#include <chrono>
#include <cstdint>
#include <utility>
#include <variant>

namespace vigil::record {
namespace detail {

[[gnu::flatten]] void add_entry(block_writer& blocks, entry_code code, const auto&... values) {
    const auto encode_entry = [&](auto out) {
        out.number(code);
        (encode(out, values), ...);
        return out;
    };
    encode_entry(byte_writer{blocks.add_entry(encode_entry(byte_counter{}).size)});
}

}  // namespace detail

// Entries wait in memory until 64 KiB have gathered, or until flush(). A failure to write is a std::system_error,
// after which the journal takes no more.
template <class... Events>
class journal_writer {
public:
    // A journal that continues another starts at the position() where that one ended.
    explicit journal_writer(sink output, std::uint64_t position = 0)
        : blocks_{std::move(output), detail::encode_schema(detail::schema_of<Events...>()), position} {}

    template <class Event>
    void push(const Event& event) {
        add(code_of<Event>(), event);
    }

    template <class Event, class Duration>
    void push(const Event& event, std::chrono::sys_time<Duration> time) {
        add(code_of<Event>() | detail::stamped_entry, time, event);
    }

    template <class... Alternatives>
    void push(const std::variant<Alternatives...>& any) {
        std::visit([this](const auto& event) { this->push(event); }, any);
    }

    template <class... Alternatives, class Duration>
    void push(const std::variant<Alternatives...>& any, std::chrono::sys_time<Duration> time) {
        std::visit([&](const auto& event) { this->push(event, time); }, any);
    }

    void push(const clock_advance& advance) { advance_to(advance.time); }

    template <class Duration>
    void advance_to(std::chrono::sys_time<Duration> time) {
        add(detail::clock_entry, time);
    }

    // After flush() the entries so far survive a crash of the process, and after sync() a power cut.
    void flush() { blocks_.flush(); }
    void sync() { blocks_.sync(); }

    // The number of entries so far.
    [[nodiscard]] std::uint64_t position() const { return blocks_.position(); }

private:
    template <class Event>
    static constexpr detail::entry_code code_of() {
        constexpr std::size_t index = boost::mp11::mp_find<boost::mp11::mp_list<Events...>, Event>::value;
        static_assert(index < sizeof...(Events),
                      "This journal does not list the event: add it to journal_writer<...>.");
        return index + 1;
    }

    void add(detail::entry_code code, const auto&... values) { detail::add_entry(blocks_, code, values...); }

    detail::block_writer blocks_;
};

}  // namespace vigil::record
