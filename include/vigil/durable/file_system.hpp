// All that recovery asks of the operating system's files, so that a test can stand in for them and make them fail.
#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace vigil::durable {

// A failure is a std::system_error that names the file. A file's bytes survive a power cut once it has been synced,
// and its name once its folder has.
class file_system {
public:
    using path = std::filesystem::path;

    class file {
    public:
        virtual ~file() = default;
        virtual void write(std::uint64_t offset, std::string_view bytes) = 0;
        virtual void sync() = 0;
    };

    // It is held until it is destroyed, or its process ends.
    class claim {
    public:
        virtual ~claim() = default;
        [[nodiscard]] virtual int descriptor() const { return -1; }
    };

    static constexpr std::uint64_t all = std::numeric_limits<std::uint64_t>::max();
    static constexpr std::string_view partial_suffix = ".partial";

    virtual ~file_system() = default;

    [[nodiscard]] static file_system& real();

    // Makes the file if there is none, and otherwise leaves its bytes as they are.
    [[nodiscard]] virtual std::unique_ptr<file> open(const path& name) = 0;
    [[nodiscard]] virtual std::string read(const path& name, std::uint64_t offset, std::uint64_t most) = 0;
    [[nodiscard]] virtual std::optional<std::uint64_t> size(const path& name) = 0;
    virtual void rename(const path& from, const path& to) = 0;
    virtual void remove(const path& name) = 0;  // if it is there

    virtual void make_folder(const path& name) = 0;  // with its parents, and synced
    [[nodiscard]] virtual std::vector<std::string> list(const path& folder) = 0;
    virtual void sync_folder(const path& name) = 0;

    // Of a file or a folder. Null if someone else has it for longer than this.
    [[nodiscard]] virtual std::unique_ptr<claim> lock(const path& name, std::chrono::milliseconds patience) = 0;

    // Whatever happens, the file has its old bytes or all of the new. Once this returns, the new survive a power cut.
    void replace(const path& name, std::string_view bytes);
};

}  // namespace vigil::durable
