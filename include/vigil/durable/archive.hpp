// The archive that persist() is given. To the plain values of core/archive.hpp it adds:
//
//   part    named state with a shape. Whatever is saved is made of these, and does nothing outside them unless
//           restoring(). Its body is made of lists. Restoring replaces the state, and a part that has none saved reads
//           every list as empty, so the body must clear what it holds first.
//   list    rows, in an order. Inside a row there may be values, events and further lists.
//   shares  the copies of some parts on several shards. Their lists are saved as one, merged by the rows' ranks.
#pragma once

#include <vigil/core/archive.hpp>
#include <vigil/core/event_time.hpp>
#include <vigil/core/key_table.hpp>
#include <vigil/core/shard_gate.hpp>
#include <vigil/durable/by_name.hpp>
#include <vigil/durable/shape.hpp>
#include <vigil/durable/structures.hpp>
#include <vigil/record/journal/convert.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace vigil::durable::detail {

class archive : public core::value_archive {
public:
    void operator()(auto&... values) { (core::persist_value(*this, values), ...); }

    virtual void part(const std::string& name, const std::string& shape, const std::function<void()>& body) = 0;
    virtual void shares(std::size_t count, const std::function<void(std::size_t share)>& each) = 0;

    // A part that has no empty state: where another would start empty, it stays as it was.
    void value_part(const std::string& name, const std::string& shape, const std::function<void()>& body) {
        with(has_empty_state_, false, [&] { part(name, shape, body); });
    }

    // One share that is saved without the others, so that the order of its rows cannot stand for their ranks.
    void lone_share(const auto& body) { with(is_lone_share_, true, body); }

    // A row's rank. As a rule its place in its list says it all, and a restored rule goes on as if it had heard one
    // event.
    void rank(core::seniority& since) {
        if (is_lone_share_) return (*this)(since.event, since.serial);
        if (restoring()) since = {1, rows_ + 1};
    }

    // The parts in `body` are called holder/name, and what the host says of the holder goes for them too.
    void inside(const std::string& holder, const auto& body) { with(holder_, full_name(holder), body); }

    // While restoring: runs once the outcome is final, and so may let go of what only undoing would have needed.
    void finally(std::function<void()> action) { last_actions_.push_back(std::move(action)); }

    // While restoring: the host is told that the part has lost this much of its state.
    virtual void note_dropped(const std::string& /*what*/) {}

    // While restoring: `body` reads every list as empty.
    void as_unsaved(const auto& body) { with(has_lists_, false, body); }

    // For a row whose lists are all one share's, whatever their keys.
    void undivided(const auto& body) { with(share_, {}, body); }

    static std::string shape_of(const auto& shaped) { return detail::shape_of(shaped); }

    // As a journal calls it.
    template <class Event>
    static std::string name_of() {
        return record::detail::name_of<Event>();
    }

    // While restoring, which of the shares this is. It reads every row, and keeps its own.
    const core::key_share& share() const { return share_; }

    // `save()` calls row() for each. `restore()` is called for each, and takes all of it or calls skip_rest().
    // A list that is the same in every share is saved once.
    void list(bool is_same_in_shares, const auto& save, const auto& restore) {
        const open_list opened = begin_list(is_same_in_shares);
        if (restoring()) {
            for (; at_ != end_; ++rows_) enclosed(restore);
        } else {
            save();
        }
        end_list(opened);
    }

    void row(core::seniority rank, const auto& body) {
        if (ranks_rows_) [[unlikely]]
            note_row(rank);
        ++rows_;
        enclosed(body);
    }

    // A list with rows for keys. `each_row(put)` calls put(rank, key, row) for those that there are, `add(coded key)`
    // returns one to restore into, and `describe(row)` serves both ways.
    template <class Key>
    void rows(const auto& each_row, const auto& add, const auto& describe, bool is_same_in_shares = false) {
        static_assert(std::default_initializable<Key>,
                      "A key must have a default constructor to be restored: give it one, or key on its members.");
        Key key{};
        list(
            is_same_in_shares,
            [&] {
                each_row([&](core::seniority rank, const Key& owner, auto& held) {
                    row(rank, [&] {
                        (*this)(core::to_save(owner));
                        describe(held);
                    });
                });
            },
            [&] {
                (*this)(key);
                const core::coded<Key> owner{key};
                is_same_in_shares || share_.owns(owner.code) ? void(describe(add(owner))) : skip_rest();
            });
    }

    // How many rows the next list has, when restoring; otherwise none.
    std::size_t rows_ahead() const;

    // Each of these is a list. Values that every share has alike; they stay as they are if none were saved.
    void common(auto&... values) {
        list(true, [&] { row({}, [&] { (*this)(values...); }); }, [&] { (*this)(values...); });
    }
    // A count of which each share has a part. The first share gets all of it back.
    void total(std::uint64_t& count);
    // A number that only has to go on rising. Every share gets the greatest.
    void greatest(std::uint64_t& number);

    // While restoring: the bytes that `skip` passes, which `body` must then take whole, from anywhere in the part.
    std::span<char> pass_over(const auto& skip) {
        char* const start = at_;
        skip();
        return {start, at_};
    }
    std::span<char> skip_lists(int count);
    void come_back_to(std::span<char> bytes, const auto& body) {
        char* const at = std::exchange(at_, bytes.data());
        with(end_, at_ + bytes.size(), [&] {
            body();
            require(at_ == end_, "fewer values");
        });
        at_ = at;
    }

    // Members are matched by name, as in a journal.
    template <class Event>
    void event(Event& value) {
        static_assert(core::for_type<Event, core::reflected<Event>>,
                      "A snapshot needs the names of an event's members: use BOOST_DESCRIBE_STRUCT or "
                      "BOOST_HANA_ADAPT_STRUCT.");
        if constexpr (core::reflected<Event>) restoring() ? read_event(value) : write_event(value);
    }

    // For the user's own values, whose types may gain and lose members.
    void by_name(auto& value) { persist_by_name(*this, value); }

    // A std::variant whose alternatives need a description, such as event().
    void one_of(auto& variant, const auto& describe) { persist_variant(*this, variant, describe); }

    template <class T>
    void other(T& value) {
        if constexpr (core::reflected<T> && core::stamped<T>) {
            event(value);
        } else {
            persist_structure(*this, value);
        }
    }

protected:
    struct event_type {
        record::detail::shape stored;
        const char* token = nullptr;  // of the program's type that last used it
        bool unchanged = true;
    };

    // What end_list needs of begin_list.
    struct open_list {
        std::uint64_t outer_rows = 0;
        std::size_t offset = 0;         // while saving
        char* outer_end = nullptr;      // while restoring
        bool outer_ranks_rows = false;  // while saving
        std::uint64_t stated_rows = 0;  // while restoring
    };

    using value_archive::value_archive;

    virtual open_list begin_list(bool is_same_in_shares) = 0;
    virtual void end_list(const open_list& list) = 0;
    virtual void note_row(core::seniority /*rank*/) {}

    std::string full_name(const std::string& part) const { return holder_.empty() ? part : holder_ + '/' + part; }

    bool is_lone_share_ = false;
    std::string holder_;
    std::vector<std::function<void()>> last_actions_;
    bool has_lists_ = false;  // the part that is being restored was saved
    std::vector<event_type> types_;
    core::key_share share_;
    std::uint64_t rows_ = 0;   // so far, in the innermost list
    bool ranks_rows_ = false;  // that list is to be merged with those of other shares
    bool has_empty_state_ = true;

private:
    template <class T>
    static void with(T& setting, T value, const auto& body) {
        const auto put_back = [outer = std::exchange(setting, std::move(value))](T* changed) { *changed = outer; };
        const std::unique_ptr<T, decltype(put_back)> scope{&setting, put_back};
        body();
    }

    void fold(std::uint64_t& number, const std::function<void(std::uint64_t)>& take);

    template <class Event>
    [[gnu::noinline]] static record::detail::shape shape_of_event() {
        return std::move(record::detail::schema_of<Event>().front());
    }

    template <class Event>
    void write_event(const Event& value) {
        const auto known = std::ranges::find(types_, &core::type_token<Event>, &event_type::token);
        head(core::token::event, static_cast<std::uint64_t>(known - types_.begin()));
        if (known == types_.end()) types_.push_back({shape_of_event<Event>(), &core::type_token<Event>});
        const std::size_t size = record::detail::encoded_size(value);
        record::detail::byte_writer out{room_for(size)};
        record::detail::encode(out, value);
        at_ += size;
    }

    template <class Event>
    void read_event(Event& value) {
        const std::uint64_t number = head(core::token::event, 0);
        require(number < types_.size(), "an event of a type that it lists");
        event_type& type = types_[number];
        if (type.token != &core::type_token<Event>) [[unlikely]] {
            type.unchanged = type.stored == shape_of_event<Event>();
            type.token = &core::type_token<Event>;
        }
        record::detail::byte_reader in{{at_, left()}};
        type.unchanged ? record::detail::decode(in, value) : record::detail::convert(in, type.stored, value);
        at_ = end_ - in.left();
    }
};

}  // namespace vigil::durable::detail
