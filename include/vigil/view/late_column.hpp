// Aggregates that only a callback or a callable condition reads.
//
// The body of a generic lambda is not part of the pattern's type, so the view cannot know of these when it is laid
// out. Compiling such a read instead enrols its column before main() starts, and the view then keeps it up to date,
// for one indirect call per event.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>
#include <vigil/core/archive.hpp>
#include <vigil/core/key_column.hpp>
#include <vigil/view/tally.hpp>

namespace vigil::detail {

template <class Key>
class late_column {
public:
    using number = key_number<Key>;

    explicit late_column(const char* own_type) : token(own_type) {}
    late_column(const late_column&) = delete;
    late_column& operator=(const late_column&) = delete;
    virtual ~late_column() = default;

    // `type` is the index of the event's type among the view's.
    virtual void push(number owner, const void* event, std::size_t type, block_pool& pool) = 0;
    virtual void pop(number owner) = 0;

    // The row then counts `unseen` events that came before this column, as from a snapshot without it.
    virtual void clear(number owner, std::uint32_t unseen) = 0;

    virtual std::size_t bytes() const = 0;
    virtual std::string name() const = 0;  // as a snapshot knows it
    virtual void persist(number owner, value_archive& archive) = 0;
    virtual void rehearse_saving(value_archive& archive) const = 0;

    const char* token;
    std::unique_ptr<late_column> next;
};

[[noreturn, gnu::cold]] inline void refuse_unseen(std::string (*column)()) {
    raise(std::domain_error{column() + " is unknown until the events that were restored have left its view, since the "
                                       "program that saved them did not read it"});
}

template <class Key, class Column, class Events, bool Slides>
class late_tally final : public late_column<Key> {
    using single = tally<Slides, Column>;
    using receipt = std::optional<typename single::receipt>;  // empty if reading the event threw
    using number = key_number<Key>;

    struct cell {
        std::uint32_t unseen = 0;
        single aggregate;
        [[no_unique_address]] only_if<Slides, ring<receipt>> receipts;

        static bool is_idle() { return true; }  // the view's own row decides

        void persist(value_archive& archive) {
            if constexpr (Slides && !std::is_empty_v<typename single::receipt> && !Column::has_blank_values) {
                archive.cannot_save(Column::name() + " is over values that have no default constructor");
            } else {
                archive(unseen, aggregate, receipts);
            }
        }
    };

public:
    explicit late_tally(key_index<Key>& keys) : late_column<Key>(&type_token<late_tally>), cells_(keys) {}

    static std::unique_ptr<late_column<Key>> create(key_index<Key>& keys) { return std::make_unique<late_tally>(keys); }

    void push(number owner, const void* event, std::size_t type, block_pool& pool) override {
        cell& target = cells_[owner];
        if constexpr (Slides) target.receipts.push(pool);
        for_each_type<Events>([&]<class Event> {
            if (size_of<Events> > 1 && type != index_in<Events, Event>) return;
            auto sample = single::sample_from(*static_cast<const Event*>(event));
            target.aggregate.push(sample, pool);
            if constexpr (Slides)
                target.receipts[target.receipts.tail() - 1].emplace(single::receipt_for(std::move(sample)));
        });
    }

    void pop([[maybe_unused]] number owner) override {
        if constexpr (Slides) {
            cell& source = cells_[owner];
            if (source.unseen != 0) return static_cast<void>(--source.unseen);
            if (const receipt& oldest = source.receipts.front()) source.aggregate.pop(*oldest);
            source.receipts.pop();
        }
    }

    void clear(number owner, std::uint32_t unseen) override {
        remake(cells_[owner]);
        cells_[owner].unseen = unseen;
    }

    std::size_t bytes() const override { return cells_.bytes(); }
    std::string name() const override { return Column::name(); }
    void persist(number owner, value_archive& archive) override { archive(cells_[owner]); }

    void rehearse_saving(value_archive& archive) const override {
        cell blank;
        only_if<Slides && Column::has_blank_values, receipt> undoing;
        archive.rehearse([&] { archive(blank, undoing); });
    }

    // Null stands for a row that reads as empty.
    static auto value(const late_column<Key>* column, number owner, const auto&... arguments) {
        if (column == nullptr) return single{}.template value<Column>(arguments...);
        const cell& found = static_cast<const late_tally*>(column)->cells_[owner];
        if (found.unseen != 0) [[unlikely]]
            refuse_unseen(Column::name);
        return found.aggregate.template value<Column>(arguments...);
    }

private:
    key_column<Key, cell> cells_;
};

// The late columns of one store, whose type is Owner.
template <class Owner, class Key>
class late_columns {
    using column = late_column<Key>;
    using number = key_number<Key>;

public:
    VIGIL_INLINE static bool are_wanted() { return enrolled != nullptr; }

    // Not done by the constructor, since an engine may be made and used before main(), while only some have enrolled.
    // `unseen(number)` counts the events that a row has taken so far.
    void create(key_index<Key>& keys, const auto& unseen) {
        for (const enrolment* each = enrolled; each != created_from_; each = each->next) {
            std::unique_ptr<column> created = each->create(keys);
            keys.for_each([&](number owner) { created->clear(owner, unseen(owner)); });
            created->next = std::move(first_);
            first_ = std::move(created);
        }
        created_from_ = enrolled;
    }

    VIGIL_INLINE void for_each(const auto& visit) const {
        for (column* each = first_.get(); each != nullptr; each = each->next.get()) [[unlikely]]
            visit(*each);
    }

    VIGIL_INLINE void pop(number owner) {
        for_each([&](column& each) { each.pop(owner); });
    }

    VIGIL_INLINE void clear(number owner, std::uint32_t unseen = 0) {
        for_each([&](column& each) { each.clear(owner, unseen); });
    }

    std::size_t bytes() const {
        std::size_t total = 0;
        for_each([&](const column& each) { total += each.bytes(); });
        return total;
    }

    // A list of a snapshot: the columns' names. Returns the column that each now is, or null if nothing reads it.
    // One that cannot be saved is refused here, so that the first save fails, and not whichever first finds a row.
    std::vector<column*> persist_names(auto& archive) {
        std::vector<std::string> saved;
        for_each([&](const column& each) {
            saved.push_back(each.name());
            if (!archive.restoring()) each.rehearse_saving(archive);
        });
        archive.common(saved);
        std::vector<column*> found(saved.size());
        for (std::size_t i = 0; i < saved.size(); ++i) {
            for_each([&](column& each) {
                if (each.name() != saved[i]) return;
                if (std::exchange(found[i], &each) != nullptr || std::ranges::count(saved, saved[i]) > 1)
                    archive.cannot_save("only callbacks read two aggregates that are both " + saved[i] +
                                        "; name them in keep(...)");
            });
        }
        return found;
    }

    void persist(value_archive& archive, number owner, std::span<column* const> saved, std::uint32_t row_size) {
        if (archive.restoring()) clear(owner, row_size);
        for (column* const each : saved)
            archive.enclosed([&] { each != nullptr ? each->persist(owner, archive) : archive.skip_rest(); });
    }

    template <class Tally>
    auto value(number owner, bool hidden, const auto&... arguments) const {
        static_cast<void>(&enrolment_of<Tally>);
        const column* found = hidden ? nullptr : first_.get();
        while (found != nullptr && found->token != &type_token<Tally>) found = found->next.get();
        return Tally::value(found, owner, arguments...);
    }

private:
    struct enrolment {
        std::unique_ptr<column> (*create)(key_index<Key>&);
        const enrolment* next;

        explicit enrolment(decltype(create) factory) noexcept : create(factory), next(std::exchange(enrolled, this)) {}
    };

    static inline const enrolment* enrolled = nullptr;

    template <class Tally>
    static inline const enrolment enrolment_of{&Tally::create};

    std::unique_ptr<column> first_;
    const enrolment* created_from_ = nullptr;
};

}  // namespace vigil::detail
