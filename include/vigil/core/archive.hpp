// State to bytes and back. A type describes its state once, in persist(auto& archive), and that serves both ways.
//
// This half knows plain values, and needs no library. durable/archive.hpp adds events, structs, rows and parts, and
// docs/snapshot-format.md defines the bytes.
#pragma once

#include <array>
#include <bit>
#include <chrono>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vigil/core/archive_structs.hpp>
#include <vigil/core/code.hpp>
#include <vigil/core/little_endian.hpp>
#include <vigil/core/members.hpp>
#include <vigil/core/pool.hpp>
#include <vigil/core/time.hpp>

namespace vigil::detail {

// These numbers are in the files, so they never change.
enum class token : std::uint8_t { natural, negative, real, text, list, record, event };

inline constexpr std::array<std::string_view, 7> token_names{
    "a whole number", "a whole number", "a floating number", "text", "a list", "a struct", "an event"};

// The part of a snapshot that holds an engine's time.
inline constexpr std::string_view clock_part = "(clock)";

template <class Archive, class T>
void persist_value(Archive& archive, T& value);

class value_archive {
public:
    value_archive(const value_archive&) = delete;
    value_archive& operator=(const value_archive&) = delete;
    virtual ~value_archive() = default;

    bool restoring() const { return task_ == task::restoring; }

    // What restored buffers grow on.
    block_pool& pool() const { return *pool_; }
    void draw_on(block_pool& pool) { pool_ = &pool; }

    void operator()(auto&... values) { (persist_value(*this, values), ...); }

    // Refuses saved state that cannot be this program's.
    void require(bool fits, std::string_view expected) {
        if (!fits) [[unlikely]]
            refuse(expected);
    }

    // Writes the token with the number, or reads one and returns its number.
    std::uint64_t head(token kind, std::uint64_t number) {
        if (!restoring()) return put(kind, number), number;
        const auto [found, stated] = take();
        require(found == kind, token_names[static_cast<std::size_t>(kind)]);
        return stated;
    }

    // Of things that take a byte or more each, so that a wrong count cannot ask for more memory than the file has.
    std::size_t count(std::size_t present, token kind = token::list) {
        const std::uint64_t stated = head(kind, present);
        require(!restoring() || stated <= left(), "more bytes");
        return stated;
    }

    void members(std::size_t present) { require(head(token::record, present) == present, "as many members as it has"); }

    template <std::integral Integer>
    void integer(Integer& value) {
        using limits = std::numeric_limits<Integer>;
        if (!restoring()) {
            const bool negative = std::cmp_less(+value, 0);
            return put(negative ? token::negative : token::natural,
                       static_cast<std::uint64_t>(value) ^ (negative ? ~std::uint64_t{0} : 0));
        }
        const auto [kind, number] = take();
        require(kind == token::natural || (kind == token::negative && limits::is_signed), "a whole number");
        require(number <= static_cast<std::uint64_t>(limits::max()), "a number that fits its type");
        value = static_cast<Integer>(kind == token::natural ? number : ~number);
    }

    // What is restored lasts as long as the archive.
    std::string_view text(std::string_view present) {
        const std::size_t size = count(present.size(), token::text);
        if (!restoring()) present.copy(room_for(size), size);
        at_ += size;
        return {at_ - size, size};
    }

    // Values behind their length. `body` takes all of them, or calls skip_rest().
    void enclosed(const auto& body) {
        if (restoring()) {
            const std::size_t size = fixed<std::uint32_t>();
            require(size <= left(), "more bytes");
            char* const outer = std::exchange(end_, at_ + size);
            body();
            require(at_ == end_, "fewer values");
            end_ = outer;
        } else {
            fixed(std::uint32_t{});
            const std::size_t start = offset();
            body();
            if (!std::in_range<std::uint32_t>(offset() - start)) cannot_save("one key holds more than 4 GiB");
            store_little(begin_ + start - sizeof(std::uint32_t), static_cast<std::uint32_t>(offset() - start));
        }
    }
    void skip_rest() { at_ = end_; }

    // While saving: finds out whether what `body` saves could be refused, whatever it came to hold, and keeps no bytes.
    void rehearse(const auto& body) {
        const std::size_t start = offset();
        task_ = task::rehearsing;
        body();
        task_ = task::saving;
        at_ = begin_ + start;
    }

    // For something that may be empty now, and hold a T later.
    template <class T>
    void may_hold() {
        if (task_ != task::rehearsing) return;
        T blank{};
        (*this)(blank);
    }

    // For a type that persist_value does not know.
    template <class T>
    void other(T&) {
        cannot_save(std::string{"it holds a "}.append(type_name<T>()) +
                    "; if only a callback reads an aggregate of that, name the aggregate in keep(...) on the rule, and "
                    "otherwise give the type a member persist(auto& archive)");
    }

    [[noreturn]] virtual void cannot_save(const std::string& why) = 0;

protected:
    explicit value_archive(bool restoring) : task_(restoring ? task::restoring : task::saving) {}

    [[noreturn]] virtual void refuse(std::string_view expected) = 0;
    virtual void grow(std::size_t /*wanted*/) {}

    std::size_t left() const { return static_cast<std::size_t>(end_ - at_); }
    std::size_t offset() const { return static_cast<std::size_t>(at_ - begin_); }

    char* room_for(std::size_t size) {
        if (size > left()) [[unlikely]]
            grow(size);
        return at_;
    }

    template <class Number>
    Number fixed(Number value = {}) {
        require(!restoring() || sizeof value <= left(), "more bytes");
        restoring() ? void(value = load_little<Number>(at_)) : store_little(room_for(sizeof value), value);
        at_ += sizeof value;
        return value;
    }

    // While restoring these are only read through, and eight more bytes can be read after any end.
    char* begin_ = nullptr;
    char* at_ = nullptr;
    char* end_ = nullptr;

private:
    enum class task : std::uint8_t { saving, restoring, rehearsing };

    // A byte with the kind and the width of the number, and then that many bytes of it.
    void put(token kind, std::uint64_t number) {
        const auto width = static_cast<unsigned>(std::bit_width(number) + 7) / 8;
        char* const room = room_for(1 + sizeof number);
        room[0] = static_cast<char>(static_cast<unsigned>(kind) << 4U | width);
        store_little(room + 1, number);
        at_ = room + 1 + width;
    }

    std::pair<token, std::uint64_t> take() {
        const unsigned first = static_cast<unsigned char>(*at_);
        const unsigned width = first & 15U;
        require(width < left() && width <= 8, "more values");
        const auto number = load_little<std::uint64_t>(at_ + 1) & ((std::uint64_t{1} << 4 * width << 4 * width) - 1);
        at_ += 1 + width;
        return {static_cast<token>(first >> 4U), number};
    }

    block_pool* pool_ = nullptr;
    task task_;
};

// persist() takes what it may have to restore, but saving changes nothing.
template <class T>
T& to_save(const T& value) {
    return const_cast<T&>(value);  // NOLINT(*-const-cast)
}

// Even one that holds nothing takes a byte, which count() relies on.
template <class Element>
void persist_element(auto& archive, Element& element) {
    std::is_empty_v<Element> ? archive.members(0) : archive(element);
}

// `existing(i)` is an element to save, and `added()` a new one to restore into.
void persist_list(auto& archive, std::size_t size, const auto& existing, const auto& added) {
    const std::size_t count = archive.count(size);
    for (std::size_t i = 0; i < count; ++i) persist_element(archive, archive.restoring() ? added() : existing(i));
}

// By name where it has names, so that enumerators may be added and reordered.
template <class Enum>
void persist_enum(value_archive& archive, Enum& value) {
    auto number = std::bit_cast<integer_of<Enum>>(value);  // an operator may not have set it yet
    std::string_view name;
    if constexpr (boost::describe::has_describe_enumerators<Enum>::value) {
        for_each_enumerator<Enum>([&](std::string_view each, Enum named) {
            if (std::bit_cast<integer_of<Enum>>(named) == number) name = each;
        });
        name = archive.text(name);
    }
    if (name.empty()) {
        archive.integer(number);
        if (archive.restoring()) std::memcpy(&value, &number, sizeof value);
    } else if (archive.restoring()) {
        bool known = false;
        for_each_enumerator<Enum>([&](std::string_view each, Enum named) {
            if (each == name) value = named, known = true;
        });
        archive.require(known, "an enumerator that the enum has");
    }
}

template <class Rep, class Period>
void persist_duration(value_archive& archive, std::chrono::duration<Rep, Period>& value) {
    if constexpr (!std::is_same_v<Period, std::nano>) {
        std::tuple unit{Period::num, Period::den};
        archive(unit);
        archive.require(unit == std::tuple{Period::num, Period::den}, "a duration in the same unit");
    }
    Rep count = value.count();
    archive(count);
    if (archive.restoring()) value = std::chrono::duration<Rep, Period>{count};
}

template <fixed_chars Chars>
void persist_chars(value_archive& archive, Chars& value) {
    std::string_view bytes{reinterpret_cast<const char*>(&value), sizeof value};
    bytes = archive.text(bytes.substr(0, bytes.find_last_not_of('\0') + 1));
    if (!archive.restoring()) return;
    archive.require(bytes.size() <= sizeof value, "text that fits its array");
    std::memset(static_cast<void*>(&value), 0, sizeof value);
    bytes.copy(reinterpret_cast<char*>(&value), bytes.size());
}

template <class T>
concept fixed_list = std::is_array_v<T> || (is_list<T> && std::is_aggregate_v<T>);

template <class Archive, class T>
void persist_value(Archive& archive, T& value) {
    if constexpr (requires { value.persist(archive); }) {
        value.persist(archive);
    } else if constexpr (std::is_empty_v<T>) {
        return;
    } else if constexpr (!std::same_as<T, std::remove_cv_t<T>>) {  // NOLINT(bugprone-branch-clone): it must come first
        archive.other(value);
    } else if constexpr (fixed_chars<T>) {
        persist_chars(archive, value);
    } else if constexpr (std::same_as<T, bool>) {
        bool truth = std::bit_cast<std::uint8_t>(value) != 0;  // an operator may not have set it yet
        archive.integer(truth);
        if (archive.restoring()) value = truth;
    } else if constexpr (std::integral<T> && sizeof(T) <= 8) {
        archive.integer(value);
    } else if constexpr (std::floating_point<T> && sizeof(T) <= 8) {
        const auto bits = archive.head(token::real, std::bit_cast<std::uint64_t>(static_cast<double>(value)));
        if (archive.restoring()) value = static_cast<T>(std::bit_cast<double>(bits));
    } else if constexpr (std::is_enum_v<T>) {
        persist_enum(archive, value);
    } else if constexpr (std::same_as<T, std::string>) {
        if (const std::string_view saved = archive.text(value); archive.restoring()) value = saved;
    } else if constexpr (is_system_time<T>) {
        auto elapsed = value.time_since_epoch();
        archive(elapsed);
        if (archive.restoring()) value = T{elapsed};
    } else if constexpr (is_duration<T>) {
        persist_duration(archive, value);
    } else if constexpr (is_std_tuple<T>) {
        archive.members(std::tuple_size_v<T>);
        std::apply([&](auto&... parts) { archive(parts...); }, value);
    } else if constexpr (requires {
                             requires is_kind<T, std::optional> && std::default_initializable<typename T::value_type>;
                         }) {
        if (archive.restoring()) value.reset();
        if constexpr (std::same_as<Archive, value_archive>) archive.template may_hold<typename T::value_type>();
        persist_list(
            archive, value ? 1U : 0U, [&](std::size_t) -> auto& { return *value; },
            [&]() -> auto& { return value.emplace(); });
    } else if constexpr (fixed_list<T>) {
        archive.require(archive.count(std::size(value)) == std::size(value), "a list as long as its array");
        for (auto& each : value) persist_element(archive, each);
    } else if constexpr (std::same_as<Archive, value_archive> && requires { persist_struct(archive, value); }) {
        persist_struct(archive, value);
    } else {
        archive.other(value);
    }
}

}  // namespace vigil::detail
