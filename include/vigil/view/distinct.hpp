// The number of different values in a view.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <unordered_map>
#include <vigil/core/code.hpp>
#include <vigil/core/pool.hpp>

namespace vigil::detail {

template <codable Value>
class distinct_counter {
public:
    static constexpr std::string_view spelling = "distinct_count";

    void add(block_pool& pool, const Value& value) {
        if (!copies_) copies_.emplace(allocator{pool});
        ++(*copies_)[value];
    }

    void remove(const Value& value) {
        if (!copies_) return;
        const auto found = copies_->find(value);
        if (--found->second == 0) copies_->erase(found);
    }

    std::int64_t value() const { return copies_ ? std::ssize(*copies_) : 0; }

private:
    struct hash {
        std::size_t operator()(const Value& value) const noexcept(exact_code<Value>) { return code_of(value); }
    };
    struct equal {
        bool operator()(const Value& a, const Value& b) const { return same_value(a, b); }
    };
    using allocator = pool_allocator<std::pair<const Value, std::uint32_t>>;

    std::optional<std::unordered_map<Value, std::uint32_t, hash, equal, allocator>> copies_;
};

}  // namespace vigil::detail
