// An engine with one rule, behind an interface that the driver can feed from text.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vigil/durable/save.hpp>

namespace reference {

// The values that a run gives to a pattern's durations, counts and thresholds, and to the rule's limit.
using settings = std::map<std::string, std::int64_t>;

struct Row {
    vigil::timestamp time;
    char key;
    int v;
    int number;  // its place in the stream, from 1
};

class session {
public:
    virtual ~session() = default;

    virtual void push(char type, const Row& row) = 0;
    virtual void advance_to(vigil::timestamp time) = 0;
    virtual std::size_t pending_attempts() = 0;
    virtual std::size_t live_keys() = 0;
    virtual std::optional<vigil::timestamp> next_deadline() = 0;
    virtual void persist(vigil::durable::detail::archive& archive) = 0;

    // The names of the engine's mechanisms that this run has used.
    virtual std::string paths() const = 0;
};

using session_maker = std::unique_ptr<session> (*)(const settings&);

// Makes a rule known to the driver.
struct subject {
    subject(int number, session_maker make);
};

// These write the transcript. They are not templates, so that a rule costs little to compile beyond the engine.
void write_ending(std::string_view outcome, vigil::timestamp time, char key);
void write_binding(const char* name, const Row* row);
void write_figure(const char* name, std::uint64_t value);
void write_error();
std::int64_t setting(const settings& given, const char* name);

}  // namespace reference
