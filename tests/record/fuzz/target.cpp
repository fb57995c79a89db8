// Gives one input to every parser, or a snapshot to an engine. Each must read it or throw a read_error, and each quick
// way must agree with the slow.
#include <vigil/record/csv.hpp>
#include <vigil/record/fix.hpp>
#include <vigil/record/jsonl.hpp>

#include <cstdlib>
#include <record/journal/framing.hpp>

#include "../journal_events.hpp"
#include "snapshot/floor_watch.hpp"

namespace {

using namespace vigil::record;

struct Row {
    std::optional<vigil::timestamp> time;
    std::optional<std::string> symbol;
    std::optional<double> price;

    bool operator==(const Row&) const = default;
};
BOOST_DESCRIBE_STRUCT(Row, (), (time, symbol, price))

void require(bool condition) {
    if (!condition) std::abort();
}

// Reads on after each error, as a user may, so a reader that makes no progress shows as a timeout.
template <class Open>
auto drain(Open open) {
    std::vector<typename std::invoke_result_t<Open>::event_type> events;
    std::optional<std::invoke_result_t<Open>> reader;
    for (;;) try {
            if (!reader) reader.emplace(open());
            const auto* event = reader->next();
            if (event == nullptr) return events;
            events.push_back(*event);
        } catch (const read_error&) {
            if (!reader) return events;
        }
}

void check_quick_path(const auto& format, std::string_view text) {
    const std::string padded = std::string{text} + "-1.2345678901234";
    vigil::record::detail::value_of<decltype(format)> value{};
    if (!format.parse_quickly({{padded.data(), text.size()}}, value)) return;
    // The reader tries such a number again with a 0 in front.
    const std::size_t sign = text.starts_with('-') ? 1 : 0;
    require(format.parse(std::string{text}.insert(sign, "0")) == value);
}

// A line on its own is read by simdjson, and after others perhaps by a template. A line feed keeps the source from
// taking its first bytes for a byte-order mark.
void check_json(std::string_view text) {
    const auto read = [](std::string_view lines) {
        return drain([&] { return read_jsonl<Row>(source::text("\n" + std::string{lines})); });
    };
    std::vector<Row> one_by_one;
    for (std::string_view rest = text; !rest.empty();) {
        const std::string_view line = rest.substr(0, std::min(rest.find('\n'), rest.size() - 1) + 1);
        for (const Row& row : read(line)) one_by_one.push_back(row);
        rest.remove_prefix(line.size());
    }
    require(read(text) == one_by_one);
}

// Or hardly any change to a journal would get past them.
std::string with_checksums_mended(std::string bytes) {
    using detail::block_header;
    for (std::size_t at = detail::preamble_size; at + block_header::size <= bytes.size();) {
        const std::string old_header = bytes.substr(at, block_header::size);
        block_header header = block_header::read_unchecked(old_header);
        header.contents_checksum =
            detail::checksum(std::string_view{bytes}.substr(at + block_header::size, header.contents_size));
        header.write(&bytes[at]);
        at += block_header::size + header.contents_size;
    }
    return bytes;
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    const std::string text{reinterpret_cast<const char*>(data), size};
    if (text.starts_with(vigil::durable::detail::snapshot_magic)) {
        require(floor_watch::survives(text));
        return 0;
    }
    drain([&] { return read_csv<Row>(source::text(text)); });
    drain([&] { return read_fix<Row>(source::text(text), {.verify = size % 2 == 0}); });
    drain([&] { return read_journal<first::Order, first::Wire>(source::text(with_checksums_mended(text))); });
    drain([&] { return read_journal<later::Order>(source::text(with_checksums_mended(text))); });
    drain([&] { return read_journal<later::Order>(source::text(text)); });
    check_json(text);

    const std::string_view value = std::string_view{text}.substr(0, text.find_first_of(",\n"));
    check_quick_path(integer<std::int64_t>{}, value);
    check_quick_path(integer<std::uint8_t>{}, value);
    check_quick_path(floating<double>{}, value);
    check_quick_path(fixed_point<4, std::int32_t>{}, value);
    check_quick_path(unix_time<std::chrono::seconds>{}, value);
    return 0;
}
