#include "site.hpp"

#include <algorithm>
#include <stdexcept>
#include <vigil/durable/save.hpp>
#include <vigil/record/error.hpp>

#include "fenced_subject.hpp"

namespace vigil::nats::detail {
namespace {

std::string spelled(const record::detail::shape& type) {
    std::vector<std::string> parts;
    parts.reserve(type.parts.size());
    for (const auto& part : type.parts) parts.push_back(spelled(part));
    const std::string inside =
        parts.empty() ? std::to_string(type.number) : fmt::format("{{{}}}", fmt::join(parts, ", "));
    return fmt::format("{}{}{}{}", type.name, type.name.empty() ? "" : ":", static_cast<char>(type.kind), inside);
}

// Saving it also refuses, at the start, a part that cannot be saved.
std::string shapes_in(const part_type& part) {
    transcript unread;
    core::engine_core running;
    running.finish = [] {};
    const std::unique_ptr<seat> empty = part.make_seat(unread, false);
    empty->on_join(running);
    std::string shapes;
    for (const auto& each :
         durable::detail::save_with([&](auto& archive) { empty->persist(archive, running); }).parts())
        shapes += each.shape;
    return shapes;
}

std::vector<std::string> definition_of(const plan& layout) {
    std::vector<std::string> lines{"protocol 1", fmt::format("{} partitions", layout.partitions),
                                   fmt::format("{} publishers", layout.awaited_publishers)};
    for (std::size_t i = 0; i < layout.parts.size(); ++i) {
        const part_type& part = layout.parts[i];
        const placement& where = layout.placements[i];
        const std::string shapes = shapes_in(part);
        lines.push_back(fmt::format("\"{}\" = {} [shape {:08x}, stage {}, {}{}]", part.name,
                                    part.values.empty() ? shapes : part.values, record::detail::checksum(shapes) >> 32U,
                                    where.stage,
                                    where.partition ? fmt::format("partition {}", *where.partition) : "spread",
                                    layout.is_published[i] ? "" : ", unpublished"));
    }
    for (const routed_type& type : layout.types) lines.push_back("the event " + spelled(type.methods->shape()));
    return lines;
}

void require_same(const site& here, std::string_view stored) {
    const auto theirs = decoded<std::vector<std::string>>(stored);
    const auto [own, other] = std::ranges::mismatch(here.definition, theirs);
    if (own == here.definition.end() && other == theirs.end()) return;
    throw cluster_error{
        failure::different,
        fmt::format("this program differs from the cluster \"{}\": it has {}, where the cluster has {}; "
                    "run the same program, or start a cluster of another name",
                    here.naming.cluster(), own != here.definition.end() ? *own : "nothing more",
                    other != theirs.end() ? *other : "nothing more")};
}

// The definition is written last, so a cluster that has one has all its streams.
void found_or_join(const site& here, std::size_t wanted_replicas) {
    const jetstream server{here.link};
    const std::size_t replicas = server.create_stream(here.naming.state(">"), wanted_replicas, true);
    fenced_subject definition{here.naming.state("definition"), company::alone};
    if (const message stored = definition.read(server)) return require_same(here, stored.data());

    const std::string bytes = encoded(here.definition);
    if (bytes.size() > here.link.room())
        throw cluster_error{failure::server, "the rules' descriptions do not fit a message: raise max_payload"};
    for (std::uint32_t partition = 0; partition < here.layout.partitions; ++partition) {
        server.create_stream(here.naming.input(partition), replicas);
        server.create_stream(here.naming.lease(partition), replicas, true);
    }
    for (const output which : {output::matches, output::dead_letters, output::notices})
        server.create_stream(here.naming.out(which, "*"), replicas);
    server.create_stream(here.naming.pieces("*"), replicas);
    server.create_stream(here.naming.json(">"), replicas);
    if (!definition.append(server, bytes)) require_same(here, definition.read(server).data());
}

}  // namespace

names::names(std::string cluster) : cluster_(std::move(cluster)) {
    constexpr std::string_view allowed = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-";
    if (cluster_.empty() || cluster_.size() > 64 || cluster_.find_first_not_of(allowed) != std::string::npos) {
        throw std::invalid_argument{
            fmt::format("name is {}, and must be 1 to 64 letters, digits and hyphens", record::excerpt(cluster_))};
    }
}

site::site(const cluster_options& options, std::vector<part_type> parts)
    : naming(options.name),
      layout(options, std::move(parts)),
      definition(definition_of(layout)),
      fingerprint(record::detail::checksum(encoded(definition))),
      link(options) {
    found_or_join(*this, options.replicas);
}

}  // namespace vigil::nats::detail
