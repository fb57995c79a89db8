// save and restore, for an engine or anything else that is made of parts.
#pragma once

#include <vigil/core/function_ref.hpp>
#include <vigil/durable/archive.hpp>
#include <vigil/durable/snapshot.hpp>

#include <functional>
#include <map>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

namespace vigil::durable {

void print_notice(const std::string& notice);

struct restore_options {
    std::vector<std::string> start_empty{};        // parts that drop their saved state if it no longer fits them
    std::vector<std::string> leave_alone{};        // parts that keep what they hold now
    std::map<std::string, std::string> renamed{};  // from a part's name in the snapshot to its name now
    std::function<void(const std::string& notice)> notify = print_notice;  // is told of all state that is dropped
};

// The names of the parts.
struct restore_report {
    std::vector<std::string> kept;
    std::vector<std::string> added;    // not in the snapshot, so they start empty
    std::vector<std::string> emptied;  // by start_empty
    std::vector<std::string> removed;  // only in the snapshot
};

template <class Thing>
concept savable = requires(Thing& thing, detail::archive& archive) { thing.persist(archive); };

namespace detail {

using persister = std::function<void(archive&)>;
using borrowed_persister = core::function_ref<archive&>;

[[nodiscard]] snapshot save_with(const persister& persist);
restore_report restore_with(const persister& persist, const snapshot& saved, const restore_options& options);

template <class Value>
struct named_value {
    std::string name;
    Value& value;

    void persist(archive& parts) const {
        parts.value_part(name, "a value of the host's",
                         core::function_ref<>{[&] { parts.common(core::to_save(value)); }});
    }
};

template <class... Things>
struct group {
    std::tuple<Things...> things;

    void persist(archive& parts) {
        std::apply([&](auto&... each) { (core::to_save(each).persist(parts), ...); }, things);
    }
};

}  // namespace detail

// A value of the host's, such as its totals, to be saved with an engine. If a snapshot lacks it, it stays as it is.
template <class Value>
[[nodiscard]] detail::named_value<Value> named(std::string name, Value& value) {
    return {std::move(name), value};
}

// Several things in one snapshot. It refers to those that are not temporaries.
template <class... Things>
[[nodiscard]] detail::group<Things...> together(Things&&... things) {
    return {{std::forward<Things>(things)...}};
}

// Not from inside a callback. Throws snapshot_error if something cannot be saved.
template <savable Thing>
[[nodiscard]] snapshot save(const Thing& thing) {
    return detail::save_with(
        detail::borrowed_persister{[&](detail::archive& parts) { detail::core::to_save(thing).persist(parts); }});
}

// Replaces the state, and calls no callback. If it throws, the state is as it was.
template <savable Thing>
restore_report restore(Thing&& thing, const snapshot& saved, const restore_options& options = {}) {
    return detail::restore_with(detail::borrowed_persister{[&](detail::archive& parts) { thing.persist(parts); }},
                                saved, options);
}

}  // namespace vigil::durable
