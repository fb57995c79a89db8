// The built-in aggregates. An aggregate starts empty, and has add(values...) and value().
//
// In a sliding window it must also let values go, in one of two ways. If it can undo an add exactly, it has
// remove(values...). If not, it has merge(later), and its value is rebuilt from values still in the window alone:
// rounding cannot pile up, and a NaN leaves no trace.
#pragma once

#include <cmath>
#include <cstdint>
#include <limits>
#include <optional>
#include <string_view>
#include <vigil/condition/reads.hpp>

namespace vigil::detail {

struct counter {
    static constexpr std::string_view spelling = "count";

    std::int64_t count = 0;

    VIGIL_INLINE void add() { ++count; }
    VIGIL_INLINE void remove() { --count; }
    VIGIL_INLINE std::int64_t value() const { return count; }
};

__extension__ using int128 = __int128;

// Every sum of integers is saved alike, so that a field may grow wider.
template <class Sum>
void persist_sum(auto& archive, Sum& sum) {
    if constexpr (std::is_same_v<Sum, std::int64_t> || std::is_same_v<Sum, int128>) {
        auto low = static_cast<std::uint64_t>(sum);
        auto high = static_cast<std::int64_t>(int128{sum} >> 64U);
        archive(low, high);
        if (!archive.restoring()) return;
        const int128 whole = static_cast<int128>(high) << 64U | low;
        sum = static_cast<Sum>(whole);
        archive.require(sum == whole, "a sum that fits its type");
    } else {
        archive(sum);
    }
}

// 128 bits, without the alignment that would pad every row.
class double_word {
public:
    VIGIL_INLINE void operator+=(std::integral auto value) {
        add(static_cast<std::uint64_t>(value), value < 0 ? -1 : 0);
    }
    VIGIL_INLINE void operator-=(std::integral auto value) {
        high_ -=
            (value < 0 ? -1 : 0) + (__builtin_sub_overflow(low_, static_cast<std::uint64_t>(value), &low_) ? 1 : 0);
    }
    VIGIL_INLINE int128 whole() const { return static_cast<int128>(high_) << 64U | low_; }
    void persist(auto& archive) { archive(low_, high_); }

private:
    VIGIL_INLINE void add(std::uint64_t low, std::int64_t high) {
        high_ += high + (__builtin_add_overflow(low_, low, &low_) ? 1 : 0);
    }

    std::uint64_t low_ = 0;
    std::int64_t high_ = 0;
};

// A window holds fewer than 2^32 values, so these never overflow.
template <std::integral Value>
using wide_sum =
    std::conditional_t<(sizeof(Value) < 8 && std::is_signed_v<decltype(+Value{})>), std::int64_t, double_word>;

// Converting 128 bits is a library call, and most sums need only 64.
template <class Sum>
VIGIL_INLINE double to_double(Sum wide) {
    if constexpr (std::is_same_v<Sum, double_word>) {
        return to_double(wide.whole());
    } else {
        if constexpr (std::is_same_v<Sum, int128>) {
            if (const auto narrow = static_cast<std::int64_t>(wide); narrow == wide) [[likely]]
                return static_cast<double>(narrow);
        }
        return static_cast<double>(wide);
    }
}

template <class Value>
struct total {
    static constexpr std::string_view spelling = "sum";

    sum_type<Value> sum{};

    VIGIL_INLINE void add(const Value& value) { sum = calculate<std::plus<>>(sum, value); }
    void merge(const total& later) { sum = sum + later.sum; }
    VIGIL_INLINE auto value() const { return sum; }
    void persist(auto& archive) { archive(sum); }
};

template <std::integral Value>
struct total<Value> {
    static constexpr std::string_view spelling = "sum";

    wide_sum<Value> sum{};

    VIGIL_INLINE void add(Value value) { sum += value; }
    VIGIL_INLINE void remove(Value value) { sum -= value; }
    VIGIL_INLINE std::int64_t value() const {
        if constexpr (std::is_class_v<wide_sum<Value>>)
            return to_int64(sum.whole());
        else
            return sum;
    }
    void persist(auto& archive) { persist_sum(archive, sum); }
};

template <class Value>
struct average {
    static constexpr std::string_view spelling = "mean";

    total<Value> all;
    std::int64_t count = 0;

    VIGIL_INLINE void add(const Value& value) {
        all.add(value);
        ++count;
    }
    VIGIL_INLINE void remove(const Value& value)
        requires std::integral<Value>
    {
        all.remove(value);
        --count;
    }
    void merge(const average& later)
        requires(!std::integral<Value>)
    {
        all.merge(later.all);
        count += later.count;
    }
    VIGIL_INLINE auto value() const {
        if constexpr (number<Value>) {
            return count != 0 ? std::optional{to_double(all.sum) / static_cast<double>(count)} : std::nullopt;
        } else {
            return count != 0 ? std::optional{all.sum / count} : std::nullopt;
        }
    }
    void persist(auto& archive) { archive(all, count); }
};

// Exact where a product cannot overflow, and merged otherwise.
template <number Value, number Weight>
struct weighted_average {
    static constexpr std::string_view spelling = "weighted_mean";

    static constexpr bool exact = std::integral<Value> && std::integral<Weight> && sizeof(Value) + sizeof(Weight) <= 12;
    using sum = std::conditional_t<exact, int128, double>;

    sum products = 0;
    sum weights = 0;

    VIGIL_INLINE void add(Value value, Weight weight) {
        products += static_cast<sum>(value) * static_cast<sum>(weight);
        weights += static_cast<sum>(weight);
    }
    VIGIL_INLINE void remove(Value value, Weight weight)
        requires exact
    {
        products -= static_cast<sum>(value) * static_cast<sum>(weight);
        weights -= static_cast<sum>(weight);
    }
    void merge(const weighted_average& later) {
        products += later.products;
        weights += later.weights;
    }
    VIGIL_INLINE std::optional<double> value() const {
        return weights != 0 ? std::optional{to_double(products) / to_double(weights)} : std::nullopt;
    }
    void persist(auto& archive) {
        persist_sum(archive, products);
        persist_sum(archive, weights);
    }
};

// Keeps one value: the holder, until `Replaces` prefers a later one.
template <class Value, class Replaces>
struct chosen {
    static constexpr std::string_view spelling = Replaces::spelling;

    std::optional<Value> holder;

    VIGIL_INLINE void add(const Value& value) {
        if (!holder || Replaces{}(value, *holder)) holder = value;
    }
    void merge(const chosen& later) {
        if (later.holder) add(*later.holder);
    }
    VIGIL_INLINE const std::optional<Value>& value() const { return holder; }
    void persist(auto& archive) { archive(holder); }
};

template <class Relation>
struct if_more_extreme {
    static constexpr std::string_view spelling = std::is_same_v<Relation, std::less<>> ? "min" : "max";

    bool operator()(const auto& later, const auto& holder) const { return more_extreme<Relation>(later, holder); }
};

// A number starts as the one that all others beat, so that choosing takes no branch.
template <number Value, class Relation>
struct chosen<Value, if_more_extreme<Relation>> {
    using limits = std::numeric_limits<Value>;

    static constexpr std::string_view spelling = if_more_extreme<Relation>::spelling;
    static constexpr Value highest = limits::has_infinity ? limits::infinity() : limits::max();
    static constexpr Value lowest = limits::has_infinity ? static_cast<Value>(-highest) : limits::lowest();

    static constexpr std::uint8_t any_value = 1;
    static constexpr std::uint8_t any_nan = 2;

    Value holder = Relation{}(0, 1) ? highest : lowest;
    std::uint8_t seen = 0;

    VIGIL_INLINE void add(Value value) {
        if (value != value) [[unlikely]]
            seen |= any_nan;
        else
            merge({value, any_value});
    }
    VIGIL_INLINE void merge(const chosen& later) {
        seen |= later.seen;
        holder = Relation{}(later.holder, holder) ? later.holder : holder;
    }
    VIGIL_INLINE std::optional<Value> value() const {
        if (seen == any_value) [[likely]]
            return holder;
        return seen != 0 ? std::optional{limits::quiet_NaN()} : std::nullopt;
    }

    void persist(auto& archive) {
        std::optional<Value> held = value();
        archive(held);
        if (!archive.restoring()) return;
        *this = {};
        if (held) add(*held);
    }
};

struct never_replaces {
    static constexpr std::string_view spelling = "first";

    bool operator()(const auto&, const auto&) const { return false; }
};

template <class Value>
using minimum = chosen<Value, if_more_extreme<std::less<>>>;
template <class Value>
using maximum = chosen<Value, if_more_extreme<std::greater<>>>;
template <class Value>
using earliest = chosen<Value, never_replaces>;

// The newest value is the last to leave, so a count says whether it is still there.
template <class Value>
struct newest {
    static constexpr std::string_view spelling = "last";
    static constexpr bool removes_blindly = true;

    std::optional<Value> holder;
    std::uint32_t count = 0;

    VIGIL_INLINE void add(const Value& value) {
        holder = value;
        ++count;
    }
    VIGIL_INLINE void remove(const auto&...) {
        if (--count == 0) holder.reset();
    }
    VIGIL_INLINE const std::optional<Value>& value() const { return holder; }
    void persist(auto& archive) { archive(holder, count); }
};

// The variance of a sample, by the pairwise update of Chan, Golub and LeVeque, which large means do not upset.
template <number Value>
struct spread {
    static constexpr std::string_view spelling = "variance";

    double count = 0;
    double mean = 0;
    double squares = 0;

    VIGIL_INLINE void add(Value value) {
        const auto real = static_cast<double>(value);
        merge({1, real, real - real});  // NaN for a value that is not finite
    }
    VIGIL_INLINE void merge(const spread& later) {
        if (later.count < 1) [[unlikely]]
            return;
        if (count < 1) [[unlikely]]
            return static_cast<void>(*this = later);
        const double gap = later.mean - mean;
        const double share = later.count / (count + later.count);
        mean += gap * share;
        squares += later.squares + gap * gap * count * share;
        count += later.count;
    }
    VIGIL_INLINE std::optional<double> value() const {
        return count > 1 ? std::optional{squares / (count - 1)} : std::nullopt;
    }

    // What value() would be after merge(later), with one division to wait for and not two.
    VIGIL_INLINE std::optional<double> value_with(const spread& later) const {
        const double all = count + later.count;
        if (all < 2) return std::nullopt;
        const double gap = later.mean - mean;
        const double scaled = (squares + later.squares) * all + gap * (count * later.count) * gap;
        if (scaled <= std::numeric_limits<double>::max()) [[likely]]
            return scaled / (all * (all - 1));
        spread whole = *this;
        whole.merge(later);
        return whole.value();
    }

    void persist(auto& archive) { archive(count, mean, squares); }
};

struct square_root {
    static constexpr std::string_view spelling = "sqrt";

    static auto apply(const auto& reading, const auto& operand) {
        return if_known([](double value) { return std::sqrt(value); }, operand.eval(reading));
    }
};

}  // namespace vigil::detail
