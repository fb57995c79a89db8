// where("price", ">", 100): a condition on an event's content that is built at run time, and is plain data.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <iterator>
#include <ranges>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>
#include <vigil/core/error.hpp>
#include <vigil/subscription/schema.hpp>

namespace vigil {
namespace detail::pubsub {

[[noreturn, gnu::cold]] inline void refuse(const std::string& problem) {
    raise(error{error_kind::refused, {}, problem});
}

inline void refuse_if(const std::string& problem) {
    if (!problem.empty()) refuse(problem);
}

// In the order of their spellings.
enum class relation : std::uint8_t { equal, not_equal, less, at_most, greater, at_least, contains };
inline constexpr std::array<std::string_view, 7> relation_spellings{"==", "!=", "<", "<=", ">", ">=", "contains"};

inline relation relation_spelled(std::string_view spelling) {
    const auto* const found = std::ranges::find(relation_spellings, spelling == "=" ? "==" : spelling);
    if (found == relation_spellings.end())
        refuse(fmt::format("\"{}\" is not a comparison: use one of {}", spelling, fmt::join(relation_spellings, " ")));
    return static_cast<relation>(found - relation_spellings.begin());
}

}  // namespace detail::pubsub

// What a field is compared with: a number, bool, text, time, duration or enum, or a strong type that wraps one.
struct filter_value {
    detail::pubsub::field_kind kind;
    std::uint64_t ordinal = 0;
    std::string text{};
    const char* type = nullptr;

    // Only a true pointer, since an array need not end in a NUL.
    template <std::convertible_to<const char*> Pointer>
        requires std::is_pointer_v<Pointer>
    filter_value(const Pointer& letters) : filter_value(std::string_view{letters}) {}

    template <class T>
        requires(detail::pubsub::kind_of<T>() < detail::pubsub::field_kind::list)
    filter_value(const T& value) : kind(detail::pubsub::kind_of<T>()), type(&detail::type_token<T>) {
        const detail::pubsub::content held = detail::pubsub::content_at(&value);
        kind == detail::pubsub::field_kind::text ? void(text = held.text()) : void(ordinal = held.number);
    }

    template <detail::wrapper T>
    filter_value(const T& value) : filter_value(detail::unwrapped(value)) {}

    // Only an enum's type matters.
    bool same_as(const filter_value& other) const {
        return kind == other.kind && ordinal == other.ordinal && text == other.text &&
               (kind != detail::pubsub::field_kind::enumeration || type == other.type);
    }
};

// Comparisons joined by && and ||. One with none lets everything pass.
class filter {
public:
    struct comparison {
        std::string field;
        detail::pubsub::relation how;
        filter_value value;

        bool operator==(const comparison& other) const {
            return field == other.field && how == other.how && value.same_as(other.value);
        }
    };
    using alternative = std::vector<comparison>;

    static constexpr std::size_t most_comparisons = 1'000'000;

    filter() = default;
    explicit filter(std::vector<alternative> alternatives) : alternatives_(std::move(alternatives)) {
        for (const alternative& each : alternatives_) comparisons_ += each.size();
        check_size(comparisons_);
    }

    // It passes what meets all the comparisons of any of these.
    const std::vector<alternative>& alternatives() const { return alternatives_; }

    std::size_t comparisons() const { return comparisons_; }

    filter& operator|=(filter other) {
        check_size(comparisons_ + other.comparisons_);
        comparisons_ += other.comparisons_;
        std::ranges::move(other.alternatives_, std::back_inserter(alternatives_));
        return *this;
    }

    filter& operator&=(filter other) {
        const std::size_t mine = alternatives_.size();
        const std::size_t theirs = other.alternatives_.size();
        const std::size_t total = comparisons_ * theirs + other.comparisons_ * mine;
        check_size(std::max(total, mine * theirs));
        comparisons_ = total;
        alternatives_.resize(mine * theirs);
        for (std::size_t i = alternatives_.size(); i-- > 0;) {
            if (i >= mine) alternatives_[i] = alternatives_[i % mine];
            std::ranges::copy(other.alternatives_[i / mine], std::back_inserter(alternatives_[i]));
        }
        return *this;
    }

    bool operator==(const filter&) const = default;

    friend filter operator||(filter a, filter b) { return std::move(a |= std::move(b)); }
    friend filter operator&&(filter a, filter b) { return std::move(a &= std::move(b)); }

private:
    static void check_size(std::size_t size) {
        if (size > most_comparisons)
            detail::pubsub::refuse(fmt::format("a filter may have {} comparisons once its && and || are multiplied out",
                                               most_comparisons));
    }

    std::vector<alternative> alternatives_ = std::vector<alternative>(1);
    std::size_t comparisons_ = 0;
};

// The comparison is one of == != < <= > >= contains. Throws `error` for any other.
[[nodiscard]] inline filter where(std::string field, std::string_view comparison, filter_value value) {
    std::vector<filter::alternative> one(1);
    one[0].push_back({std::move(field), detail::pubsub::relation_spelled(comparison), std::move(value)});
    return filter{std::move(one)};
}

template <std::ranges::input_range Values = std::initializer_list<filter_value>>
    requires(!std::convertible_to<const Values&, std::string_view>)
[[nodiscard]] filter one_of(const std::string& field, const Values& values) {
    std::vector<filter::alternative> each_value;
    if constexpr (std::ranges::sized_range<const Values>) each_value.reserve(std::ranges::size(values));
    for (const auto& value : values) each_value.push_back({{field, detail::pubsub::relation::equal, value}});
    return filter{std::move(each_value)};
}

}  // namespace vigil
