// Where the parts of one engine find each other by name, in whichever order they join it.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>
#include <vigil/core/types.hpp>

namespace vigil::detail {

class directory {
public:
    // The first to ask makes it, and it lasts as long as the engine.
    template <class T>
    T& shared(std::string_view name) {
        for (const entry& each : entries_) {
            if (each.type == &type_token<T> && each.name == name) return *static_cast<T*>(each.object.get());
        }
        entries_.push_back({&type_token<T>, std::string{name}, std::make_shared<T>()});
        return *static_cast<T*>(entries_.back().object.get());
    }

private:
    struct entry {
        const char* type;
        std::string name;
        std::shared_ptr<void> object;
    };

    std::vector<entry> entries_;
};

}  // namespace vigil::detail
