#include "outlet.hpp"

#include <vigil/record/matches.hpp>

#include <algorithm>

namespace vigil::nats::detail {
namespace {

// So that a dead letter fits any message, even with every byte escaped.
std::string_view beginning_of(std::string_view text) { return text.substr(0, 500); }

}  // namespace

void outlet::open() {
    if (std::exchange(is_open_, true)) return;
    const message last = subject_.read(server_);
    if (!last) return;
    if (parse_number<std::uint64_t>(last.header("Vigil-Epoch")).value_or(0) > epoch_) throw fenced_off{};
    std::string_view stated = last.header("Vigil-Counts");
    for (std::uint64_t& count : counts_) {
        const std::string_view word = stated.substr(0, stated.find(' '));
        count = parse_number<std::uint64_t>(word).value_or(0);
        stated.remove_prefix(std::min(stated.size(), word.size() + 1));
    }
}

header_list outlet::headers() const {
    return {{"Vigil-Epoch", std::to_string(epoch_)}, {"Vigil-Counts", fmt::to_string(fmt::join(counts_, " "))}};
}

// The last owner may still be writing, so this is a race, but that owner's next renewal ends it.
void outlet::shut_out_others() {
    for (;; is_open_ = false) {
        open();
        if (subject_.append(server_, {}, headers())) return;
    }
}

bool outlet::add(std::size_t writer, std::uint64_t number, std::string_view line) {
    open();
    if (number <= counts_[writer]) return false;
    if (!lines_.empty() && !has_room_for(lines_.size() + line.size())) flush();
    (lines_ += line) += '\n';
    counts_[writer] = number;
    return true;
}

void outlet::flush() {
    if (lines_.empty()) return;
    if (!subject_.append(server_, lines_, headers())) throw fenced_off{};
    lines_.clear();
}

std::string dead_letter(const error& problem, timestamp time) {
    record::detail::json_text out;
    out.open('{');
    record::detail::write_member(out, "cause", beginning_of(problem.what()));
    if (!problem.rule().empty()) record::detail::write_member(out, "rule", beginning_of(problem.rule()));
    if (time != vigil::detail::dawn) record::detail::write_member(out, "time", time);
    out.close('}');
    return out.json();
}

std::string dead_letter(std::string_view cause, const stored_message& refused, std::optional<std::size_t> index) {
    record::detail::json_text out;
    out.open('{');
    record::detail::write_member(out, "cause", beginning_of(cause));
    record::detail::write_member(out, "subject", refused.contents.subject().substr(0, 128));
    record::detail::write_member(out, "sequence", refused.sequence);
    if (index) record::detail::write_member(out, "index", *index);
    record::detail::write_member(out, "message", beginning_of(refused.contents.data()));
    out.close('}');
    return out.json();
}

}  // namespace vigil::nats::detail
