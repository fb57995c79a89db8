// The history without its event types: a buffer that callers fill, a thread that writes it, and the queries.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>
#include <vigil/core/recovery_point.hpp>
#include <vigil/history/options.hpp>
#include <vigil/subscription/interest.hpp>
#include <vigil/subscription/match_facts.hpp>

namespace vigil::history::detail {

namespace pubsub = vigil::detail::pubsub;
using vigil::detail::recovery_point;

// Elsewhere a type goes by its place in the list of these.
struct kept_type {
    std::string name;
    const pubsub::schema* schema;
};

struct step_events {
    std::string_view step;
    std::size_t type;
    const void* first;
    std::size_t count;
};

// A field's content, read back. An event's come in the order of its schema, with a list's elements after its length.
struct found_field {
    const pubsub::field_info* info;
    bool present = false;
    std::uint64_t number = 0;
    std::string text{};
};

struct found_event {
    std::string step;
    std::size_t type;
    std::vector<found_field> fields{};
};

struct found_entry {
    std::int64_t number = 0;
    timestamp time{};
    bool is_match = false;
    pubsub::match_facts facts{};        // for an event, `rule` is its type
    std::vector<found_event> events{};  // those whose types are listed
};

class archive {
public:
    // What the caller must report, if anything.
    using trouble = std::optional<std::string>;

    archive(const std::filesystem::path& file, std::vector<kept_type> types, const options& chosen);
    archive(const archive&) = delete;
    archive& operator=(const archive&) = delete;
    ~archive();

    [[nodiscard]] trouble add_event(timestamp time, std::size_t type, const void* event,
                                    const recovery_point& from = {});
    [[nodiscard]] trouble add_match(timestamp time, const pubsub::match_facts& facts,
                                    std::span<const step_events> steps, const recovery_point& from);
    void add_rule(const std::string& name, const std::vector<pubsub::step_info>& steps);

    void flush();
    void find(const pubsub::selection& wanted, const scope& within, const std::function<void(found_entry&)>& visit);
    [[nodiscard]] std::vector<gap> gaps();

private:
    class state;
    std::unique_ptr<state> state_;
};

}  // namespace vigil::history::detail
