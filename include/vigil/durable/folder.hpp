// The folder of a durable engine. It is made before the rules, whose callbacks need it.
#pragma once

#include <vigil/durable/folder_options.hpp>
#include <vigil/durable/outbox.hpp>

#include <filesystem>
#include <memory>
#include <string>
#include <utility>

namespace vigil::durable {

namespace detail {
class keeper;
}

// A callback for then, otherwise or report, which sends each match to an output. It lasts as long as its folder.
class outlet {
public:
    outlet(detail::outbox& box, detail::stream& to) : box_(&box), to_(&to) {}

    void operator()(const record::writable_match auto& match) const { box_->put(*to_, match); }

private:
    detail::outbox* box_;
    detail::stream* to_;
};

class folder {
public:
    // Makes the folder if need be, and locks it. A failure is an `error` of kind `storage`.
    explicit folder(const std::filesystem::path& path, folder_options options = {});

    // Before the durable engine is made. The name is what the folder knows the output by, from one run to the next.
    [[nodiscard]] outlet add_output(const std::string& name, std::unique_ptr<output> target) {
        return {outbox_, outbox_.add(name, std::move(target))};
    }

    // From a callback, once for each match.
    [[nodiscard]] match_id id_of(const record::writable_match auto& match) { return outbox_.id_of(match); }

    // Whether the engine is being given inputs from the journal, so that a callback has been called for them before.
    [[nodiscard]] bool replaying() const {
        return outbox_.phase == detail::phase::warming || outbox_.phase == detail::phase::replaying;
    }

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }

private:
    friend class detail::keeper;

    std::filesystem::path path_;
    folder_options options_;
    std::unique_ptr<file_system::claim> lock_;
    detail::outbox outbox_;
};

}  // namespace vigil::durable
