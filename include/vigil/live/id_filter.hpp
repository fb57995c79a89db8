// Recognises an event by its id, for as long as that is among the latest.
#pragma once

#include <vigil/condition/describe.hpp>
#include <vigil/core/archive.hpp>
#include <vigil/core/ring.hpp>
#include <vigil/live/event_keys.hpp>
#include <vigil/live/saving.hpp>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <string>

namespace vigil::live::detail {

template <class... Events>
class copy_test {
public:
    virtual ~copy_test() = default;

    virtual bool is_copy(const payload<Events...>& event) = 0;
    virtual std::string shape() const = 0;

    // One list, oldest first.
    void persist(auto& archive) {
        if (archive.restoring()) clear();
        const auto save = [&](std::uint32_t place) {
            persist_type<Events...>(archive, type_at(place));
            save_id(place, archive);
        };
        archive.list(
            true,
            [&] {
                for (std::uint32_t place = 0; place < size(); ++place) archive.row({}, [&] { save(place); });
            },
            [&] { restore_id(persist_type<Events...>(archive, 0), archive); });
    }

private:
    virtual std::uint32_t size() const = 0;
    virtual void clear() = 0;
    virtual std::size_t type_at(std::uint32_t place) const = 0;
    virtual void save_id(std::uint32_t place, vigil::detail::value_archive& archive) const = 0;
    virtual void restore_id(std::size_t type, vigil::detail::value_archive& archive) = 0;
};

template <class Fields, class... Events>
class id_filter;

template <class... Fields, class... Events>
class id_filter<vigil::detail::types<Fields...>, Events...> final : public copy_test<Events...> {
public:
    explicit id_filter(std::size_t remembered) : remembered_(remembered) {}

    bool is_copy(const payload<Events...>& event) override {
        bool seen = false;
        ids_.find_or_insert(event, [&](auto found, bool is_new) {
            seen = !is_new;
            if (is_new) remember(found);
        });
        return seen;
    }

    std::string shape() const override {
        return "drop_duplicates(" + vigil::detail::describe_each(vigil::detail::tuple<Fields...>{}) + ')';
    }

private:
    using keys = event_keys<vigil::detail::nothing<>, vigil::detail::types<Fields...>, Events...>;
    using key = typename keys::key;
    using entry = typename keys::entry;

    void remember(entry id) {
        if (oldest_first_.size() == remembered_) forget_oldest();
        oldest_first_.push(pool_, id);
    }

    void forget_oldest() {
        oldest_first_.front().erase();
        oldest_first_.pop();
    }

    const entry& at(std::uint32_t place) const { return oldest_first_[oldest_first_.head() + place]; }

    std::uint32_t size() const override { return oldest_first_.size(); }
    void clear() override {
        while (!oldest_first_.empty()) forget_oldest();
    }
    std::size_t type_at(std::uint32_t place) const override { return ids_.type_of(at(place)); }

    void save_id([[maybe_unused]] std::uint32_t place, vigil::detail::value_archive& archive) const override {
        if constexpr (std::default_initializable<key>) {
            archive(vigil::detail::to_save(at(place).its_key()));
        } else {
            archive.cannot_save(needs_default);
        }
    }

    void restore_id([[maybe_unused]] std::size_t type, vigil::detail::value_archive& archive) override {
        if constexpr (std::default_initializable<key>) {
            key id{};
            archive(id);
            ids_.find_or_insert(type, id, [&](auto found, bool is_new) {
                if (is_new) remember(found);
            });
        } else {
            archive.cannot_save(needs_default);
        }
    }

    static constexpr const char* needs_default = "an id must have a default constructor";

    std::size_t remembered_;
    keys ids_;
    vigil::detail::block_pool pool_;
    vigil::detail::ring<entry> oldest_first_;
};

}  // namespace vigil::live::detail
