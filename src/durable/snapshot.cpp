#include <vigil/durable/snapshot.hpp>
#include <vigil/record/checksum.hpp>
#include <vigil/record/journal/blocks.hpp>
#include <vigil/record/journal/codec.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <set>
#include <system_error>

#include "snapshot_layout.hpp"

namespace vigil::durable {
namespace detail {
namespace {

using vigil::detail::load_little;

[[noreturn]] void refuse_file(refusal kind, std::string_view name, std::string_view problem) {
    throw snapshot_error{kind, fmt::format("{} {}", name, problem)};
}

// `start` is the file's first envelope_head bytes, or all that it has.
void check_envelope_head(std::string_view start, std::uint64_t size, std::string_view name) {
    if (start.starts_with(record::detail::journal_magic))
        refuse_file(refusal::foreign, name, "is a journal, not a snapshot");
    if (!snapshot_magic.starts_with(start.substr(0, snapshot_magic.size())))
        refuse_file(refusal::foreign, name, "is not a Vigil snapshot");
    if (size < envelope_head + envelope_tail)
        refuse_file(refusal::damaged, name, size == 0 ? "is empty" : fmt::format("is cut short after {} bytes", size));

    const auto stated = load_little<std::uint64_t>(&start[size_offset]);
    if (size < stated)
        refuse_file(refusal::damaged, name, fmt::format("is cut short: it has {} of {} bytes", size, stated));
    if (size > stated)
        refuse_file(refusal::damaged, name,
                    fmt::format("is damaged: it has {} bytes, and should have {}", size, stated));
}

}  // namespace

snapshot_contents contents_of(const snapshot& saved) try {
    const std::string_view bytes = saved.bytes();
    record::detail::byte_reader in{bytes.substr(envelope_head, bytes.size() - envelope_head - envelope_tail)};
    record::detail::byte_reader parts{in.bytes(in.number<std::uint64_t>())};

    snapshot_contents found;
    std::set<std::string_view> names;
    while (parts.left() != 0) {
        found.parts.push_back({parts.text(), parts.text(), parts.bytes(parts.number<std::uint64_t>())});
        if (!names.insert(found.parts.back().name).second) throw record::detail::bad_entry{"expected each part once"};
    }
    while (in.left() != 0) {
        auto schema = record::detail::decode_schema(in.text());
        if (schema.size() != 1) throw record::detail::bad_entry{"expected one event type in each schema"};
        found.event_types.push_back(std::move(schema.front()));
    }
    return found;
} catch (const record::detail::bad_entry& problem) {
    refuse_file(refusal::damaged, saved.name(), fmt::format("is malformed: {}", problem.what()));
}

}  // namespace detail

snapshot snapshot::from_bytes(std::string bytes, std::string name) {
    using namespace detail;
    const std::string_view all = bytes;
    check_envelope_head(all.substr(0, envelope_head), all.size(), name);
    const std::string_view checked = all.substr(0, all.size() - envelope_tail);
    if (record::detail::checksum(checked) != load_little<std::uint64_t>(&all[checked.size()]))
        refuse_file(refusal::damaged, name, "is damaged: its checksum does not match");
    if (const auto version = load_little<std::uint32_t>(&all[version_offset]); version != snapshot_version) {
        refuse_file(refusal::newer, name,
                    fmt::format("has format {}, and this release reads format {}: use a later release of Vigil",
                                version, snapshot_version));
    }
    snapshot whole{std::move(bytes), std::move(name)};
    static_cast<void>(contents_of(whole));
    return whole;
}

// The start is checked first, so that a large file of another kind is never read.
snapshot snapshot::read(const std::filesystem::path& path) {
    const std::uintmax_t size = std::filesystem::file_size(path);
    std::ifstream file{path, std::ios::binary};
    std::string bytes;
    const auto read_up_to = [&](std::size_t wanted) {
        const std::size_t had = bytes.size();
        bytes.resize(wanted);
        if (!file.read(&bytes[had], static_cast<std::streamsize>(wanted - had)))
            throw std::system_error{errno, std::generic_category(), "cannot read " + path.string()};
    };
    read_up_to(std::min<std::size_t>(size, detail::envelope_head));
    detail::check_envelope_head(bytes, size, path.string());
    read_up_to(size);
    return from_bytes(std::move(bytes), path.string());
}

std::vector<saved_part> snapshot::parts() const {
    std::vector<saved_part> found;
    for (const detail::stored_part& part : detail::contents_of(*this).parts)
        found.push_back({std::string{part.name}, std::string{part.shape}});
    return found;
}

}  // namespace vigil::durable
