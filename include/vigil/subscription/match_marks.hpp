// Which of the events that wait in mailboxes have been part of a match.
//
// A match holds copies of its events, so an event is known again by a fingerprint of its type and all its fields.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>
#include <vigil/core/code.hpp>
#include <vigil/core/hash_chains.hpp>
#include <vigil/subscription/ranked_queue.hpp>

namespace vigil::detail::pubsub {

inline std::uint64_t fingerprint(const schema& type, const void* event) {
    std::uint64_t code = reinterpret_cast<std::uintptr_t>(&type);
    for (const field_info& field : type.fields) {
        const content found = field.read(event);
        const std::uint64_t own = field.kind == field_kind::text ? code_of(found.text()) : found.number;
        code = combine_codes(code, found.present() ? own : golden_ratio);
        for (std::size_t i = 0; field.kind == field_kind::list && i < found.number; ++i)
            code = combine_codes(code, fingerprint(field.elements(), field.elements().element(found, i)));
    }
    return code;
}

class match_marks {
public:
    void watch(held_notice& held, std::uint64_t code) { unmatched_.insert(held, code); }

    void forget(held_notice& held) {
        if (held.linked()) unmatched_.erase(held);
    }

    void mark(std::uint64_t code) {
        for (chain_hook* at = &unmatched_.find(code); at != &end_; at = &unmatched_.find(code)) {
            unmatched_.erase(*at);
            ranked_queue::promote(static_cast<held_notice&>(*at));
        }
    }

    // A rule that runs before the broker completes its match with an event that the broker has yet to hear.
    void expect(std::uint64_t code, timestamp now) {
        if (std::exchange(expected_at_, now) != now) expected_.clear();
        expected_.push_back(code);
    }

    bool expects_any(timestamp now) const { return !expected_.empty() && expected_at_ == now; }
    bool expects(std::uint64_t code) const { return std::ranges::find(expected_, code) != expected_.end(); }
    void expect_none() { expected_.clear(); }

    bool watches_any() const { return unmatched_.size() != 0; }
    std::size_t bytes() const { return unmatched_.bytes(); }

private:
    chain_hook end_;
    hash_chains unmatched_{end_};
    std::vector<std::uint64_t> expected_;
    timestamp expected_at_ = dawn;
};

}  // namespace vigil::detail::pubsub
