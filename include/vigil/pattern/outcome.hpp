// What a pattern answers when it is started or given an input.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <type_traits>

namespace vigil {

// Why an attempt failed.
enum class cause : std::uint8_t {
    timed_out,  // a within ran out
    forbidden,  // the forbidden pattern of an unless or not_within occurred
    error,      // the attempt could not go on; the error handler is told why
    ended,      // its instance ended
};

constexpr std::string_view to_string(cause why) {
    constexpr std::array<std::string_view, 4> names{"timed out", "forbidden", "error", "ended"};
    return names[static_cast<std::size_t>(why)];
}

namespace detail {

// One byte, so that a nest of operators inlines to a few tests of a register.
class outcome {
public:
    static constexpr outcome waiting() { return outcome{0}; }
    static constexpr outcome completion() { return outcome{completed_bit}; }
    static constexpr outcome failure(cause why) {
        return outcome{failed_bit | reported_bit | static_cast<unsigned>(why) << cause_shift};
    }
    // The failure of a search that was anchored to its opening event. `otherwise` does not hear of it.
    static constexpr outcome abandonment() { return outcome{failed_bit}; }

    // The same, but saying whether the input was bound. What fails has bound nothing.
    constexpr outcome binding(bool did = true) const { return outcome{did && !failed() ? bits_ | bound_bit : bits_}; }

    constexpr bool pending() const { return (bits_ & (completed_bit | failed_bit)) == 0; }
    constexpr bool completed() const { return (bits_ & completed_bit) != 0; }
    constexpr bool failed() const { return (bits_ & failed_bit) != 0; }
    constexpr bool bound() const { return (bits_ & bound_bit) != 0; }
    constexpr bool reported() const { return (bits_ & reported_bit) != 0; }
    constexpr cause why() const { return static_cast<cause>(bits_ >> cause_shift); }

private:
    static constexpr unsigned completed_bit = 1, failed_bit = 2, bound_bit = 4, reported_bit = 8, cause_shift = 4;

    constexpr explicit outcome(unsigned bits) : bits_(static_cast<std::uint8_t>(bits)) {}

    std::uint8_t bits_;
};

// The input that is not an event: the clock has reached an instant at which a deadline or a view's change is due.
struct instant {};

template <class Input>
inline constexpr bool is_instant = std::is_same_v<Input, instant>;

}  // namespace detail
}  // namespace vigil
