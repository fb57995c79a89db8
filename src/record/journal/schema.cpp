#include <vigil/record/error.hpp>
#include <vigil/record/journal/blocks.hpp>
#include <vigil/record/journal/codec.hpp>
#include <vigil/record/journal/schema.hpp>

#include <algorithm>
#include <set>
#include <stdexcept>

namespace vigil::record::detail {
namespace {

constexpr std::size_t max_depth = 32;

void encode_shapes(auto& out, std::span<const shape> shapes) {
    out.number(static_cast<std::uint32_t>(shapes.size()));
    for (const shape& each : shapes) {
        out.number(static_cast<char>(each.kind));
        encode(out, each.name);
        out.number(each.number);
        encode_shapes(out, each.parts);
    }
}

bool is_integer(const shape& type) {
    return type.kind == value_kind::signed_integer || type.kind == value_kind::unsigned_integer;
}

bool is_enumerator(const shape& type) { return type.kind == value_kind::enumerator; }

bool takes_bytes(const shape& type) {
    return type.kind != value_kind::record || std::ranges::any_of(type.parts, takes_bytes);
}

// The readers of values rely on all of this. The parts have been checked already.
bool is_well_formed(const shape& type) {
    const auto& parts = type.parts;
    const auto has_size = [&](auto... sizes) { return parts.empty() && ((type.number == sizes) || ...); };
    switch (type.kind) {
        case value_kind::boolean:
            return has_size(1);
        case value_kind::signed_integer:
        case value_kind::unsigned_integer:
            return has_size(1, 2, 4, 8);
        case value_kind::floating:
            return has_size(4, 8);
        case value_kind::time:
        case value_kind::duration:
            return has_size(8);
        case value_kind::chars:
            return parts.empty() && type.number > 0;
        case value_kind::text:
        case value_kind::enumerator:
            return parts.empty();
        case value_kind::enumeration:
            return !parts.empty() && is_integer(parts[0]) && std::all_of(parts.begin() + 1, parts.end(), is_enumerator);
        case value_kind::optional:
            return parts.size() == 1 && !is_enumerator(parts[0]);
        case value_kind::list:
            return parts.size() == 1 && !is_enumerator(parts[0]) && takes_bytes(parts[0]);
        case value_kind::record:
            return std::ranges::none_of(parts, is_enumerator);
    }
    return false;
}

std::vector<shape> decode_shapes(byte_reader& in, std::size_t depth) {
    std::vector<shape> shapes;
    for (std::size_t count = in.count(); count > 0; --count) {
        if (depth == max_depth) throw bad_entry{"expected types that nest at most 32 deep"};
        shape& each = shapes.emplace_back();
        each.kind = value_kind{in.number<char>()};
        each.name = in.text();
        each.number = in.number<std::int64_t>();
        each.parts = decode_shapes(in, depth + 1);
        if (!is_well_formed(each)) throw bad_entry{"expected a type that a journal can hold for " + excerpt(each.name)};
    }
    return shapes;
}

}  // namespace

std::vector<shape> decode_schema(std::string_view bytes) {
    byte_reader in{bytes};
    std::vector<shape> schema = decode_shapes(in, 0);
    if (in.left() != 0 || schema.size() >= stamped_entry) throw bad_entry{"expected a schema of at most 32767 types"};

    std::set<std::string_view> names;
    for (const shape& type : schema) {
        if (type.kind != value_kind::record || !names.insert(type.name).second) {
            throw bad_entry{"expected one struct named " + excerpt(type.name) +
                            "; define recorded_name(format_for<Event>) to tell two apart"};
        }
    }
    return schema;
}

std::string encode_schema(std::span<const shape> schema) {
    std::string bytes;
    byte_appender out{bytes};
    encode_shapes(out, schema);
    try {
        static_cast<void>(decode_schema(bytes));
    } catch (const bad_entry& problem) {
        throw std::invalid_argument{std::string{"vigil::record: "} + problem.what()};
    }
    return bytes;
}

}  // namespace vigil::record::detail
