// Values to bytes and back, where the file's shape is the program's own. All of it folds into loads and stores.
#pragma once

#include <vigil/core/little_endian.hpp>
#include <vigil/record/values.hpp>

#include <chrono>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>

namespace vigil::record::detail {

using vigil::detail::load_little;
using vigil::detail::store_little;

// What is wrong inside a block. The reader adds the place, and passes it on as a read_error.
struct bad_entry : std::runtime_error {
    using std::runtime_error::runtime_error;
};

class byte_reader {
public:
    explicit byte_reader(std::string_view bytes = {}) : at_{bytes.data()}, end_{bytes.data() + bytes.size()} {}

    [[nodiscard]] std::size_t left() const { return static_cast<std::size_t>(end_ - at_); }

    std::string_view bytes(std::size_t size) {
        if (size > left()) [[unlikely]]
            overrun();
        at_ += size;
        return {at_ - size, size};
    }

    template <class Number>
    Number number() {
        return load_little<Number>(bytes(sizeof(Number)).data());
    }

    // Of things that take a byte or more each, so that a wrong count cannot ask for more memory than the block has.
    std::size_t count() {
        const std::size_t stated = number<std::uint32_t>();
        if (stated > left()) [[unlikely]]
            overrun();
        return stated;
    }

    std::string_view text() { return bytes(count()); }

private:
    [[noreturn]] static void overrun();

    const char* at_;
    const char* end_;
};

// encode() runs twice: into a byte_counter, which for most events is a constant, and then into the room that it asks
// for.
struct byte_counter {
    std::size_t size = 0;

    void bytes(const void* /*data*/, std::size_t count) { size += count; }
    void number(auto value) { size += sizeof value; }
};

struct byte_writer {
    char* at;

    void bytes(const void* data, std::size_t count) {
        std::memcpy(at, data, count);
        at += count;
    }
    void number(auto value) {
        store_little(at, value);
        at += sizeof value;
    }
};

// For where speed matters less than running once.
struct byte_appender {
    std::string& to;

    void bytes(const void* data, std::size_t count) { to.append(static_cast<const char*>(data), count); }
    void number(auto value) {
        char little[sizeof value];
        byte_writer{little}.number(value);
        bytes(little, sizeof little);
    }
};

template <class T>
void encode(auto& out, const T& value) {
    if constexpr (std::same_as<T, bool>) {
        out.number(std::uint8_t{value});
    } else if constexpr (vigil::detail::fixed_chars<T>) {
        out.bytes(&value, sizeof value);
    } else if constexpr (std::is_arithmetic_v<T>) {
        out.number(value);
    } else if constexpr (is_system_time<T>) {
        encode(out, value.time_since_epoch());
    } else if constexpr (is_duration<T>) {
        out.number(std::int64_t{vigil::detail::to_nanoseconds(value).count()});
    } else if constexpr (std::same_as<T, std::string>) {
        out.number(static_cast<std::uint32_t>(value.size()));
        out.bytes(value.data(), value.size());
    } else if constexpr (std::is_enum_v<T>) {
        out.number(static_cast<vigil::detail::integer_of<T>>(value));
    } else if constexpr (is_optional<T>) {
        encode(out, value.has_value());
        if (value) encode(out, *value);
    } else if constexpr (vigil::detail::is_list<T>) {
        out.number(static_cast<std::uint32_t>(value.size()));
        for (const typename T::value_type& element : value) encode(out, element);
    } else if constexpr (reflected<T> || vigil::detail::wrapper<T>) {
        vigil::detail::for_each_address(
            value, [&](const char* /*name*/, const auto* member) { encode(out, vigil::detail::value_at(member)); });
    }
}

std::size_t encoded_size(const auto& value) {
    byte_counter counter;
    encode(counter, value);
    return counter.size;
}

// Reads the count of a list or the flag of an optional, and calls decode_one for each element.
template <class Container>
void decode_elements(byte_reader& in, Container& container, auto decode_one) {
    using element = typename Container::value_type;
    if constexpr (is_optional<Container>) {
        container.reset();
        if (in.number<std::uint8_t>() != 0) decode_one(container.emplace());
    } else if constexpr (requires { container.clear(); }) {
        container.clear();
        for (std::size_t count = in.count(); count > 0; --count) {
            element one{};
            decode_one(one);
            container.push_back(std::move(one));
        }
    } else {
        const std::size_t count = in.count();
        if (count > container.size()) throw bad_entry{"expected a list that fits the array"};
        for (std::size_t i = 0; i < count; ++i) decode_one(container[i]);
    }
}

template <class T>
void decode(byte_reader& in, T& value) {
    if constexpr (std::same_as<T, bool>) {
        value = in.number<std::uint8_t>() != 0;
    } else if constexpr (std::same_as<T, fixed_text<sizeof(T)>>) {
        value = T::from_bytes(in.bytes(sizeof value).data());
    } else if constexpr (vigil::detail::fixed_chars<T>) {
        std::memcpy(&value, in.bytes(sizeof value).data(), sizeof value);
    } else if constexpr (std::is_arithmetic_v<T>) {
        value = in.number<T>();
    } else if constexpr (is_system_time<T>) {
        typename T::duration elapsed;
        decode(in, elapsed);
        value = T{elapsed};
    } else if constexpr (is_duration<T>) {
        value = std::chrono::duration_cast<T>(std::chrono::nanoseconds{in.number<std::int64_t>()});
    } else if constexpr (std::same_as<T, std::string>) {
        value = in.text();
    } else if constexpr (std::is_enum_v<T>) {
        value = static_cast<T>(in.number<vigil::detail::integer_of<T>>());
    } else if constexpr (is_optional<T> || vigil::detail::is_list<T>) {
        decode_elements(in, value, [&](auto& element) { decode(in, element); });
    } else if constexpr (reflected<T> || vigil::detail::wrapper<T>) {
        vigil::detail::for_each_address(value, [&](const char* /*name*/, auto* member) {
            vigil::detail::modify_at(member, [&](auto& part) { decode(in, part); });
        });
    }
}

}  // namespace vigil::record::detail
