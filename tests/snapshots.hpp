// What the tests of each kind of part ask of its snapshots.
#pragma once

#include <doctest/doctest.h>

#include <string>
#include <vector>
#include <vigil/durable.hpp>

namespace snapshots {

using names = std::vector<std::string>;

inline vigil::durable::snapshot stored(const std::string& folder) {
    return vigil::durable::snapshot::read(VIGIL_SOURCE_DIR "/tests/" + folder + "/format-1.snapshot");
}

// Options under which dropped state goes unremarked.
inline vigil::durable::restore_options quietly(vigil::durable::restore_options options = {}) {
    options.notify = nullptr;
    return options;
}

vigil::durable::snapshot_error refusal_of(auto&& thing, const vigil::durable::snapshot& saved) {
    try {
        vigil::durable::restore(thing, saved);
    } catch (const vigil::durable::snapshot_error& refused) {
        return refused;
    }
    FAIL("the snapshot was not refused");
    return {vigil::durable::refusal::changed, {}};
}

// Gives `target` all the state of `source`, in a restore that is then refused for another part's sake.
void restore_in_vain(auto& target, auto& source) {
    using namespace vigil::durable;
    std::string was_text = "text";
    int is_number = 0;
    const snapshot saved = save(together(source, named("last", was_text)));
    CHECK(refusal_of(together(target, named("last", is_number)), saved).parts() == names{"last"});
}

}  // namespace snapshots
