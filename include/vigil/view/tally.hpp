// The aggregates of one row of a view, and the least that must be stored to keep them up to date.
#pragma once

#include <string>
#include <vigil/condition/describe.hpp>
#include <vigil/condition/value.hpp>
#include <vigil/core/keying.hpp>
#include <vigil/view/merge_queue.hpp>

namespace vigil::detail {

template <class Column>
struct values_cell {
    [[no_unique_address]] typename Column::values values;

    void persist(auto& archive) {
        hana::unpack(values, [&](auto&... each) { archive(each...); });
    }
};

// One aggregate over some fields. An event for which one of them is unknown is left out, as in SQL.
template <class Aggregate, class Events, class... Fields>
struct column {
    using aggregate = Aggregate;
    using fields = types<Fields...>;
    using values = tuple<typename common_field<Fields, Events>::type...>;

    static constexpr bool removable =
        requires(Aggregate& target, const known_type<typename common_field<Fields, Events>::type>&... each) {
            target.remove(each...);
        };
    static constexpr bool needs_receipt =
        !requires { Aggregate::removes_blindly; } || (is_optional<typename common_field<Fields, Events>::type> || ...);
    static constexpr bool has_blank_values =
        (std::default_initializable<typename common_field<Fields, Events>::type> && ...);
    static constexpr bool can_slide = removable || requires(Aggregate& target) { target.merge(target); };

    // As a snapshot knows it.
    static std::string name() {
        return fmt::format("{}({})", plain_name_of<Aggregate>(), describe_each(tuple<Fields...>{Fields{}...}));
    }

    VIGIL_INLINE static values read([[maybe_unused]] const auto& event) {
        return values{as_common<typename common_field<Fields, Events>::type>(Fields{}(event))...};
    }

    VIGIL_INLINE static void add(Aggregate& target, const values& added, block_pool& pool) {
        hana::unpack(added, [&](const auto&... each) VIGIL_INLINED {
            if (!(is_known(each) && ...)) return;
            if constexpr (requires { target.add(known(each)...); }) {
                target.add(known(each)...);
            } else {
                target.add(pool, known(each)...);
            }
        });
    }

    VIGIL_INLINE static void remove(Aggregate& target, [[maybe_unused]] const auto& receipt) {
        if constexpr (needs_receipt) {
            hana::unpack(static_cast<const values_cell<column>&>(receipt).values,
                         [&](const auto&... each) VIGIL_INLINED {
                             if ((is_known(each) && ...)) target.remove(known(each)...);
                         });
        } else {
            target.remove();
        }
    }
};

template <class Column>
struct aggregate_cell {
    typename Column::aggregate aggregate{};
};

template <class... Columns>
struct sample_of : values_cell<Columns>... {};

template <class Column>
inline constexpr bool is_wide = alignof(values_cell<Column>) >= 8;

// A window holds one for each event, so the wide values come first and leave no gaps.
template <class... Columns>
struct receipt_of
    : applied<joined<types_if<is_wide<Columns>, Columns>..., types_if<!is_wide<Columns>, Columns>...>, sample_of> {
    void persist([[maybe_unused]] auto& archive) { (values_cell<Columns>::persist(archive), ...); }
};

template <class... Columns>
struct summary_of : aggregate_cell<Columns>... {
    VIGIL_INLINE void add([[maybe_unused]] const auto& sample, [[maybe_unused]] block_pool& pool) {
        (Columns::add(aggregate_cell<Columns>::aggregate, static_cast<const values_cell<Columns>&>(sample).values,
                      pool),
         ...);
    }
    VIGIL_INLINE void remove([[maybe_unused]] const auto& sample) {
        (Columns::remove(aggregate_cell<Columns>::aggregate, sample), ...);
    }
    VIGIL_INLINE void merge(const summary_of& later) {
        (aggregate_cell<Columns>::aggregate.merge(static_cast<const aggregate_cell<Columns>&>(later).aggregate), ...);
    }
    void persist(auto& archive) { archive(aggregate_cell<Columns>::aggregate...); }
};

// Only a window that slides takes values out one by one.
template <bool Slides, class... Columns>
class tally {
    using direct = joined<types_if<!Slides || Columns::removable, Columns>...>;
    using kept = joined<types_if<Slides && Columns::removable && Columns::needs_receipt, Columns>...>;
    using merged = joined<types_if<Slides && !Columns::removable, Columns>...>;

    static constexpr bool merges = size_of<merged> != 0;

public:
    using sample = sample_of<Columns...>;
    using receipt = applied<kept, receipt_of>;  // what pop() needs back

    VIGIL_INLINE static sample sample_from([[maybe_unused]] const auto& event) { return {{Columns::read(event)}...}; }

    VIGIL_INLINE static receipt receipt_for(sample&& taken) {
        return [&]<class... Kept>(sample_of<Kept...>*) VIGIL_INLINED {
            return receipt{{std::move(static_cast<values_cell<Kept>&>(taken))...}};
        }(static_cast<receipt*>(nullptr));
    }

    VIGIL_INLINE void push(const sample& taken, block_pool& pool) {
        direct_.add(taken, pool);
        if constexpr (merges) {
            applied<merged, summary_of> single;
            single.add(taken, pool);
            merged_.push(std::move(single), pool);
        }
    }

    VIGIL_INLINE void pop(const receipt& oldest) {
        direct_.remove(oldest);
        if constexpr (merges) merged_.pop();
    }

    template <class Column>
    VIGIL_INLINE auto value(const auto&... arguments) const {
        const auto part = [](const aggregate_cell<Column>& cell) -> const auto& { return cell.aggregate; };
        if constexpr (has<direct, Column>) {
            return part(direct_).value(arguments...);
        } else {
            return merged_.value(part, arguments...);
        }
    }

    // It is restored only when empty.
    void persist(auto& archive) { archive(direct_, merged_); }

private:
    [[no_unique_address]] applied<direct, summary_of> direct_;
    [[no_unique_address]] only_if<merges, merge_queue<applied<merged, summary_of>>> merged_;
};

}  // namespace vigil::detail
