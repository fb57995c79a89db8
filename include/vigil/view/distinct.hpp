// The number of different values in a view.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <unordered_map>
#include <vigil/core/archive.hpp>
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

    template <class Archive>
    void persist(Archive& archive) {
        if constexpr (std::same_as<Archive, value_archive> && std::default_initializable<Value>)
            archive.template may_hold<Value>();
        const std::size_t count = archive.count(static_cast<std::size_t>(value()));
        if (count == 0) return;
        if (!archive.restoring()) {
            for (auto& [held, copies] : *copies_) archive(to_save(held), copies);
        } else if constexpr (std::default_initializable<Value>) {
            copies_.emplace(allocator{archive.pool()});
            for (std::size_t i = 0; i < count; ++i) {
                Value held{};
                archive(held);
                archive((*copies_)[held]);
            }
        }
    }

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
