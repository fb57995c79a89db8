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

#include "layout.hpp"

namespace vigil::history::detail {

// An entry is its time and its type's number, and then its fields. A match has this for a type, and then its facts and
// a count of events, each of which has its step's name and its type in front.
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

    std::string_view bytes_from(std::size_t start) const { return {bytes.data() + start, bytes.size() - start}; }

    void begin_entry(timestamp time, std::uint64_t type) {
        put(static_cast<std::uint64_t>(to_sql(time)));
        put(type);
    }

    void begin_match(const pubsub::match_facts& facts, std::size_t events) {
        for (const std::string* text : {&facts.rule, &facts.key, &facts.instance}) put(*text);
        put(events);
    }

    void begin_step(std::string_view step, std::size_t type) {
        put(step);
        put(type);
    }

    void put_field(const pubsub::field_info& field, bool present, std::uint64_t number, std::string_view text) {
        *room_for(1) = present ? 1 : 0;
        field.kind == pubsub::field_kind::text ? put(text) : put(number);
    }

    void put_event(const pubsub::schema& type, const void* event) {
        for (const pubsub::field_info& field : type.fields) {
            const pubsub::content value = field.read(event);
            put_field(field, value.present(), value.number,
                      field.kind == pubsub::field_kind::text ? value.text() : std::string_view{});
            for (std::size_t i = 0; field.kind == pubsub::field_kind::list && i < value.number; ++i)
                put_event(field.elements(), field.elements().element(value, i));
        }
    }

private:
    void put(std::uint64_t number) { std::memcpy(room_for(sizeof number), &number, sizeof number); }

    void put(std::string_view text) {
        put(text.size());
        text.copy(room_for(text.size()), text.size());
    }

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
