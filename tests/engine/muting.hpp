// A part that mutes its engine, as a warm-up from the journal does.
#pragma once

#include <string>
#include <utility>
#include <vigil/engine/part.hpp>

namespace support {

struct muting {
    std::string name = "muting";

    struct runner : vigil::detail::runner_base {
        using events = vigil::detail::types<>;

        runner(muting part, const vigil::detail::lodging&) : called(std::move(part.name)) {}

        const std::string& name() const { return called; }
        static void on_join(vigil::detail::engine_core& core) { core.muted = true; }

        std::string called;
    };
};

}  // namespace support
