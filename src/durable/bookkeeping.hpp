// What a durable engine notes beside its inputs, as bytes and back, in the journal's own encoding.
#pragma once

#include <vigil/core/error.hpp>
#include <vigil/record/journal/codec.hpp>

#include <filesystem>
#include <string>
#include <string_view>

namespace vigil::durable::detail {

using record::detail::byte_reader;

void note_down(std::string& bytes, const auto&... values) {
    record::detail::byte_appender out{bytes};
    (record::detail::encode(out, values), ...);
}

inline void note_text(std::string& bytes, std::string_view text) {
    note_down(bytes, static_cast<std::uint32_t>(text.size()));
    bytes += text;
}

template <class Value>
Value take_noted(byte_reader& in) {
    Value value{};
    record::detail::decode(in, value);
    return value;
}

inline std::string_view rest_of(byte_reader& in) { return in.bytes(in.left()); }

[[noreturn]] inline void refuse_storage(const std::filesystem::path& place, std::string_view problem) {
    throw error{error_kind::storage, {}, fmt::format("{}: {}", place.string(), problem)};
}

}  // namespace vigil::durable::detail
