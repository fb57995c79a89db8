// The index of comparisons joined with ||. An attempt is filed under each, and may be found through several.
#pragma once

#include <cstdint>
#include <optional>
#include <tuple>
#include <vigil/engine/indexes.hpp>

namespace vigil::detail {

template <class... Indexes>
class either_index {
public:
    struct hook : tagged<Indexes, typename Indexes::hook>... {
        VIGIL_INLINE bool linked() const { return (tagged<Indexes, typename Indexes::hook>::linked() || ...); }
    };
    struct local : tagged<Indexes, typename Indexes::local>... {};
    struct entry : tagged<Indexes, std::optional<typename Indexes::entry>>... {};
    using filed_by = either_index;

    static constexpr bool finds_other_keys = (Indexes::finds_other_keys || ...);
    static constexpr bool reads_partition = (Indexes::reads_partition || ...);

    VIGIL_INLINE static void ask(std::optional<entry>& wanted, const auto& step, const auto& cx) {
        entry& each = wanted.emplace();
        (Indexes::ask(of<Indexes>(each), step, cx), ...);
    }

    static bool is_filed_as(const hook& member, const local& waiting, const entry& wanted, std::uint64_t key) {
        return ((of<Indexes>(member).linked() && of<Indexes>(wanted)
                     ? Indexes::is_filed_as(of<Indexes>(member), of<Indexes>(waiting), *of<Indexes>(wanted), key)
                     : !of<Indexes>(member).linked() && !of<Indexes>(wanted)) &&
                ...);
    }

    VIGIL_INLINE void insert(hook& member, local& waiting, const entry& wanted, const filing& given) {
        for_each([&]<class Index>(Index& index) VIGIL_INLINED {
            if (of<Index>(wanted)) index.insert(of<Index>(member), of<Index>(waiting), *of<Index>(wanted), given);
        });
    }

    VIGIL_INLINE void erase(hook& member, local& waiting) {
        for_each([&]<class Index>(Index& index) VIGIL_INLINED {
            if (of<Index>(member).linked()) index.erase(of<Index>(member), of<Index>(waiting));
        });
    }

    VIGIL_INLINE static bool reaches_any(const local& waiting, const auto& step, const auto& input, timestamp now) {
        return (Indexes::reaches_any(of<Indexes>(waiting), step, input, now) || ...);
    }

    // What one side throws does not keep the others from being asked.
    VIGIL_INLINE static void find(either_index& filed, const local& waiting, std::uint64_t key, const auto& step,
                                  const auto& input, const auto& host, const auto& visit) {
        filed.for_each([&]<class Index>(Index& index) VIGIL_INLINED {
            Index::find(index, of<Index>(waiting), key, step, input, host,
                        [&](typename Index::hook& member) VIGIL_INLINED { visit(owner_of<hook, Index>(member)); });
        });
    }

    void reserve(std::size_t attempts, block_pool& pool) {
        for_each([&](auto& index) { index.reserve(attempts, pool); });
    }
    std::size_t bytes() const { return (std::get<Indexes>(indexes_).bytes() + ...); }

private:
    template <class Index, class Part>
    VIGIL_INLINE static Part& of(tagged<Index, Part>& whole) {
        return whole;
    }
    template <class Index, class Part>
    VIGIL_INLINE static const Part& of(const tagged<Index, Part>& whole) {
        return whole;
    }

    VIGIL_INLINE void for_each(const auto& visit) { (visit(std::get<Indexes>(indexes_)), ...); }

    std::tuple<Indexes...> indexes_;
};

}  // namespace vigil::detail
