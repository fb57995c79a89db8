#include <vigil/record/journal/convert.hpp>

#include <algorithm>
#include <array>

namespace vigil::record::detail {

void byte_reader::overrun() { throw bad_entry{"expected a value that ends within its block"}; }

void require_kind(const shape& stored, value_kind kind) {
    if (stored.kind == kind) return;
    throw bad_entry{"expected the kind of value that was recorded; give a member a new name when its meaning changes"};
}

void require_fit(bool fits) {
    if (!fits) throw bad_entry{"expected a type that is wide enough for the recorded value"};
}

stored_integer read_integer(byte_reader& in, const shape& stored) {
    if (stored.kind == value_kind::enumeration) return read_integer(in, stored.parts.front());
    const bool is_signed = stored.kind == value_kind::signed_integer;
    if (!is_signed && stored.kind != value_kind::boolean) require_kind(stored, value_kind::unsigned_integer);

    const std::string_view bytes = in.bytes(static_cast<std::size_t>(stored.number));
    const bool negative = is_signed && static_cast<signed char>(bytes.back()) < 0;
    std::array<char, sizeof(std::uint64_t)> wide{};
    wide.fill(negative ? '\xFF' : '\0');
    bytes.copy(wide.data(), wide.size());
    return {load_little<std::uint64_t>(wide.data()), negative};
}

double read_floating(byte_reader& in, const shape& stored) {
    require_kind(stored, value_kind::floating);
    return stored.number == sizeof(float) ? in.number<float>() : in.number<double>();
}

std::string_view read_text(byte_reader& in, const shape& stored) {
    if (stored.kind == value_kind::text) return in.text();
    require_kind(stored, value_kind::chars);
    const std::string_view padded = in.bytes(static_cast<std::size_t>(stored.number));
    return padded.substr(0, padded.find('\0'));
}

const std::string* enumerator_name(const shape& stored, stored_integer value) {
    const auto found = std::ranges::find_if(stored.parts, [&](const shape& part) {
        return part.kind == value_kind::enumerator && static_cast<std::uint64_t>(part.number) == value.bits;
    });
    return found != stored.parts.end() ? &found->name : nullptr;
}

void skip_value(byte_reader& in, const shape& stored) {
    switch (stored.kind) {
        case value_kind::text:
            in.text();
            break;
        case value_kind::enumeration:
            skip_value(in, stored.parts.front());
            break;
        case value_kind::optional:
            if (in.number<std::uint8_t>() != 0) skip_value(in, stored.parts.front());
            break;
        case value_kind::list:
            for (std::size_t count = in.count(); count > 0; --count) skip_value(in, stored.parts.front());
            break;
        case value_kind::record:
            for (const shape& part : stored.parts) skip_value(in, part);
            break;
        default:
            in.bytes(static_cast<std::size_t>(stored.number));
    }
}

}  // namespace vigil::record::detail
