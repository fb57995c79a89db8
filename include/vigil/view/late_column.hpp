// Aggregates that only a callback or a callable condition reads.
//
// The body of a generic lambda is not part of the pattern's type, so the view cannot know of these when it is laid
// out. Compiling such a read instead enrols its column before main() starts, and every row then keeps it up to date,
// for one indirect call per event.
#pragma once

#include <cstddef>
#include <optional>
#include <utility>
#include <vigil/view/tally.hpp>

namespace vigil::detail {

class late_column {
public:
    late_column() = default;
    late_column(const late_column&) = delete;
    late_column& operator=(const late_column&) = delete;
    virtual ~late_column() = default;

    // `type` is the index of the event's type among the view's.
    virtual void push(const void* event, std::size_t type, block_pool& pool) = 0;
    virtual void pop() = 0;
    virtual void clear() = 0;

    const char* token = nullptr;
    slab* home = nullptr;
    late_column* next = nullptr;
};

template <class Column, class Events, bool Slides>
class late_tally final : public late_column {
    using single = tally<Slides, Column>;

public:
    static late_column* create(block_pool& pool) {
        slab& room = pool.slab_for(sizeof(late_tally));
        late_column* const created = ::new (room.take()) late_tally;
        created->token = &type_token<late_tally>;
        created->home = &room;
        return created;
    }

    void push(const void* event, std::size_t type, block_pool& pool) override {
        if constexpr (Slides) receipts_.push(pool);  // stays empty if reading the event throws
        for_each_type<Events>([&]<class Event> {
            if (size_of<Events> > 1 && type != index_in<Events, Event>) return;
            auto sample = single::sample_from(*static_cast<const Event*>(event));
            tally_.push(sample, pool);
            if constexpr (Slides) receipts_[receipts_.tail() - 1].emplace(single::receipt_for(std::move(sample)));
        });
    }

    void pop() override {
        if constexpr (Slides) {
            if (const auto& oldest = receipts_.front()) tally_.pop(*oldest);
            receipts_.pop();
        }
    }

    void clear() override {
        remake(tally_);
        remake(receipts_);
    }

    auto value(const auto&... arguments) const { return tally_.template value<Column>(arguments...); }

private:
    single tally_;
    [[no_unique_address]] only_if<Slides, ring<std::optional<typename single::receipt>>> receipts_;
};

// The late columns of one row of an Owner.
template <class Owner>
class late_columns {
public:
    late_columns() = default;
    late_columns(const late_columns&) = delete;
    late_columns& operator=(const late_columns&) = delete;
    ~late_columns() {
        while (first_ != nullptr) {
            late_column* const column = std::exchange(first_, first_->next);
            slab& home = *column->home;
            std::destroy_at(column);
            home.give_back(column);
        }
    }

    void create(block_pool& pool) {
        for (const enrolment* each = enrolled; each != nullptr; each = each->next) {
            late_column* const created = each->create(pool);
            created->next = std::exchange(first_, created);
        }
    }

    void for_each(const auto& visit) {
        for (late_column* column = first_; column != nullptr; column = column->next) visit(*column);
    }

    template <class Tally>
    auto value(const auto&... arguments) const {
        static_cast<void>(&enrolment_of<Tally>);
        for (const late_column* column = first_; column != nullptr; column = column->next) {
            if (column->token == &type_token<Tally>) return static_cast<const Tally*>(column)->value(arguments...);
        }
        return Tally{}.value(arguments...);
    }

private:
    struct enrolment {
        late_column* (*create)(block_pool&);
        const enrolment* next;

        explicit enrolment(decltype(create) factory) noexcept : create(factory), next(std::exchange(enrolled, this)) {}
    };

    static inline const enrolment* enrolled = nullptr;

    template <class Tally>
    static inline const enrolment enrolment_of{&Tally::create};

    late_column* first_ = nullptr;
};

}  // namespace vigil::detail
