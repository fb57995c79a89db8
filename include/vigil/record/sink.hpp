// Where written bytes go.
#pragma once

#include <concepts>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

namespace vigil::record {

// A file, standard output, a string, or a device of your own. A failure is a std::system_error that names the file.
class sink {
public:
    class device {
    public:
        virtual ~device() = default;
        virtual void write(std::string_view bytes) = 0;
        virtual void sync() {}  // returns once what has been written would survive a power cut
    };

    explicit sink(std::unique_ptr<device> target) : device_{std::move(target)} {}

    // Replaces the file; "-" is standard output.
    [[nodiscard]] static sink file(const std::filesystem::path& path);

    // Appends to `contents`, which must outlive the sink.
    [[nodiscard]] static sink text(std::string& contents);

    // Implicit, so that a path can be given wherever a sink is wanted.
    template <std::convertible_to<std::filesystem::path> Path>
    sink(const Path& path) : sink{file(path)} {}

    // Nothing is held back, so write in large pieces.
    void write(std::string_view bytes) { device_->write(bytes); }
    void sync() { device_->sync(); }

    // False once it has been moved from.
    explicit operator bool() const { return device_ != nullptr; }

private:
    std::unique_ptr<device> device_;
};

}  // namespace vigil::record
