// Aggregates that only a callback or a callable condition reads.
//
// The body of a generic lambda is not part of the pattern's type, so the view cannot know of these when it is laid
// out. Compiling such a read instead enrols its column before main() starts, and every row then keeps it up to date,
// for one indirect call per event.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>
#include <vigil/core/archive.hpp>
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
    virtual void persist(value_archive& archive) = 0;

    std::uint32_t unseen = 0;  // events of the row that came from a snapshot without this column
    const char* token = nullptr;
    slab* home = nullptr;
    late_column* next = nullptr;
};

[[noreturn, gnu::cold]] inline void refuse_unseen(std::string (*column)()) {
    raise(std::domain_error{column() + " is unknown until the events that were restored have left its view, since the "
                                       "program that saved them did not read it"});
}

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
            if (unseen != 0) return static_cast<void>(--unseen);
            if (const auto& oldest = receipts_.front()) tally_.pop(*oldest);
            receipts_.pop();
        }
    }

    void clear() override {
        remake(tally_);
        remake(receipts_);
        unseen = 0;
    }

    void persist(value_archive& archive) override {
        if constexpr (Slides && !std::is_empty_v<typename single::receipt> && !Column::has_blank_values) {
            archive.cannot_save(name() + " is over values that have no default constructor");
        } else {
            archive(unseen, tally_, receipts_);
        }
    }
    static std::string name() { return Column::name(); }

    auto value(const auto&... arguments) const {
        if (unseen != 0) [[unlikely]]
            refuse_unseen(name);
        return tally_.template value<Column>(arguments...);
    }

private:
    single tally_;
    [[no_unique_address]] only_if<Slides, ring<std::optional<typename single::receipt>>> receipts_;
};

// A list of a snapshot: the names of a view's late columns. Returns the place of each among those that it has now.
std::vector<std::size_t> persist_late_names(auto& archive, const std::vector<std::string>& names) {
    std::vector<std::string> saved = names;
    archive.common(saved);
    std::vector<std::size_t> places;
    for (const std::string& name : saved) {
        if (std::ranges::count(names, name) > 1 || std::ranges::count(saved, name) > 1)
            archive.cannot_save("only callbacks read two aggregates that are both " + name +
                                "; name them in keep(...)");
        places.push_back(static_cast<std::size_t>(std::ranges::find(names, name) - names.begin()));
    }
    return places;
}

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

    // In the order of for_each.
    static std::vector<std::string> names() {
        std::vector<std::string> found;
        for (const enrolment* each = enrolled; each != nullptr; each = each->next)
            found.insert(found.begin(), each->name());
        return found;
    }

    // `places` has, for each saved column, its place among names(), or one past them if nothing reads it now.
    void persist(value_archive& archive, std::span<const std::size_t> places, std::uint32_t row_size) {
        if (archive.restoring()) for_each([&](late_column& column) { column.unseen = row_size; });
        for (std::size_t place : places) {
            late_column* column = first_;
            for (; place != 0; --place) column = column->next;
            archive.enclosed([&] { column != nullptr ? column->persist(archive) : archive.skip_rest(); });
        }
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
        std::string (*name)();
        const enrolment* next;

        enrolment(decltype(create) factory, decltype(name) namer) noexcept
            : create(factory), name(namer), next(std::exchange(enrolled, this)) {}
    };

    static inline const enrolment* enrolled = nullptr;

    template <class Tally>
    static inline const enrolment enrolment_of{&Tally::create, &Tally::name};

    late_column* first_ = nullptr;
};

}  // namespace vigil::detail
