// From a value's code to its place in a hash table whose size is a power of two.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <vigil/core/inline.hpp>

namespace vigil::detail {

inline constexpr std::uint64_t golden_ratio = 0x9e3779b97f4a7c15;

constexpr std::uint64_t scramble(std::uint64_t code) {
    code *= golden_ratio;
    return (code ^ (code >> 32U)) * golden_ratio;
}

// Codes go in groups of `Neighbours`, so that ids which are issued in sequence share cache lines.
//
// One multiplication is the quickest hash, but each multiplier bunches the codes of some strides. Another will not, so
// a table may change it a few times at each size.
template <std::size_t Neighbours>
class scatter {
public:
    VIGIL_INLINE std::size_t place_of(std::uint64_t code) const {
        return (code / Neighbours * multiplier_ >> shift_) ^ (code % Neighbours);
    }

    void fit_to(std::size_t places) {
        const int shift = 64 - std::countr_zero(places);
        if (shift != shift_) changes_left_ = 4;
        shift_ = shift;
    }

    bool can_change() const { return changes_left_ > 0; }

    void change() {
        --changes_left_;
        multiplier_ = scramble(multiplier_) | 1U;
    }

private:
    std::uint64_t multiplier_ = golden_ratio;
    int shift_ = 0;
    int changes_left_ = 0;
};

}  // namespace vigil::detail
