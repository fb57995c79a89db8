// Entries on their way to the writer's thread, as flat bytes: adding one allocates nothing and keeps no pointer into
// it.
#pragma once

#include <fmt/format.h>

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <utility>
#include <vector>
#include <vigil/history/archive.hpp>

namespace vigil::history::detail {

// An entry is its time and its type's number, and then its fields. A match has this for a type, and then its facts and
// a count of steps; a step is its name, its type, a count, and that many events.
inline constexpr std::uint64_t match_mark = ~std::uint64_t{0};

struct batch {
    fmt::memory_buffer bytes;
    std::vector<std::pair<std::string, std::vector<pubsub::step_info>>> rules;
    gap lost;

    bool empty() const { return bytes.size() == 0 && rules.empty() && lost.lost == 0; }

    void clear() {
        bytes.clear();
        rules.clear();
        lost = {};
    }

    void put(std::uint64_t number) { std::memcpy(room_for(sizeof number), &number, sizeof number); }

    void put(std::string_view text) {
        put(text.size());
        text.copy(room_for(text.size()), text.size());
    }

    void put(const pubsub::schema& type, const void* event) {
        for (const pubsub::field_info& field : type.fields) {
            const pubsub::content value = field.read(event);
            *room_for(1) = value.present() ? 1 : 0;
            field.kind == pubsub::field_kind::text ? put(value.text()) : put(value.number);
            for (std::size_t i = 0; field.kind == pubsub::field_kind::list && i < value.number; ++i)
                put(field.elements(), field.elements().element(value, i));
        }
    }

private:
    char* room_for(std::size_t count) {
        bytes.resize(bytes.size() + count);
        return bytes.end() - count;
    }
};

class batch_reader {
public:
    explicit batch_reader(const batch& read) : at_(read.bytes.begin()), end_(read.bytes.end()) {}

    bool done() const { return at_ == end_; }

    std::uint64_t number() {
        std::uint64_t read = 0;
        std::memcpy(&read, std::exchange(at_, at_ + sizeof read), sizeof read);
        return read;
    }

    std::string_view text() {
        const std::size_t size = number();
        return {std::exchange(at_, at_ + size), size};
    }

    // A list's elements come next.
    pubsub::content field(pubsub::field_kind kind) {
        const bool present = *at_++ != 0;
        const auto value =
            kind == pubsub::field_kind::text ? pubsub::content::of_text(text()) : pubsub::content::of_ordinal(number());
        return present ? value : pubsub::content{};
    }

private:
    const char* at_;
    const char* end_;
};

}  // namespace vigil::history::detail
