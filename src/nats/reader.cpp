#include <vigil/nats/reader.hpp>

#include <algorithm>
#include <iterator>
#include <map>

#include "stream_reader.hpp"

namespace vigil::nats {

struct reader::state {
    state(const cluster_options& options, output which, std::uint64_t after)
        : stream(detail::names{options.name}.out(which, {}).stream), link(options), read(after) {}

    // With no lines if the message only marks a change of owner.
    std::optional<delivery> next(std::chrono::milliseconds limit) {
        if (!held) held = messages.next(limit);
        if (!held) return std::nullopt;
        if (const std::uint64_t last = std::exchange(read, held->sequence - 1); last != 0 && last != read) {
            throw cluster_error{failure::server,
                                fmt::format("messages {} to {} of the stream {} were removed before they were read",
                                            last + 1, read, stream)};
        }
        const std::optional<detail::stored_message> stored = std::exchange(held, std::nullopt);
        delivery made{read = stored->sequence, {}};
        if (is_repeat(stored->contents)) return made;
        for (std::string_view text = stored->contents.data(); !text.empty();)
            text.remove_prefix(
                std::min(text.size(), made.lines.emplace_back(text.substr(0, text.find('\n'))).size() + 1));
        return made;
    }

    // A restarted server can store a write again. Its id ends in the sequence that it followed, which otherwise rises.
    bool is_repeat(const detail::message& given) {
        const std::string_view id = given.header("Nats-Msg-Id");
        const std::uint64_t followed = detail::parse_number<std::uint64_t>(id.substr(id.rfind('@') + 1)).value_or(0);
        std::uint64_t& latest = latest_followed[std::string{given.subject()}];
        if (followed != 0 && followed <= latest) return true;
        latest = std::max(latest, followed);
        return false;
    }

    std::optional<detail::stored_message> held;
    std::map<std::string, std::uint64_t> latest_followed;
    std::string stream;
    detail::connection link;
    std::uint64_t read;
    detail::jetstream server{link};
    detail::stream_reader messages{server, stream, read};
};

reader::reader(const cluster_options& options, output which, std::uint64_t after)
    : state_(std::make_unique<state>(options, which, after)) {}

reader::reader(reader&&) noexcept = default;
reader& reader::operator=(reader&&) noexcept = default;
reader::~reader() = default;

std::optional<delivery> reader::next(std::chrono::milliseconds limit) {
    for (const auto began = detail::steady_clock::now();;) {
        std::optional<delivery> found = state_->next(limit - detail::since(began));
        if (!found || !found->lines.empty()) return found;
    }
}

std::vector<std::string> reader::rest() {
    std::vector<std::string> lines;
    const detail::stream_bounds bounds = state_->server.bounds(state_->stream);
    while (bounds.messages != 0 && state_->read < bounds.last) {
        std::optional<delivery> found = state_->next(state_->link.patience());
        if (!found) throw cluster_error{failure::unreachable, fmt::format("the stream {} fell silent", state_->stream)};
        std::ranges::move(found->lines, std::back_inserter(lines));
    }
    return lines;
}

}  // namespace vigil::nats
