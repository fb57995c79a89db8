#include <vigil/durable/file_system.hpp>
#include <vigil/durable/snapshot.hpp>

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <system_error>
#include <thread>
#include <utility>

namespace vigil::durable {
namespace {

// Makes a system call, again if a signal interrupts it.
auto checked_call(const std::filesystem::path& name, const char* problem, const auto& call) {
    for (;;) {
        if (const auto result = call(); result >= 0) return result;
        if (const int cause = errno; cause != EINTR)
            throw std::system_error{cause, std::generic_category(), name.string() + ": " + problem};
    }
}

class real_file final : public file_system::file {
public:
    real_file(std::filesystem::path name, int flags)
        : name_(std::move(name)),
          number_(
              checked_call(name_, "cannot open it", [&] { return ::open(name_.c_str(), flags | O_CLOEXEC, 0666); })) {}
    real_file(const real_file&) = delete;
    real_file& operator=(const real_file&) = delete;
    ~real_file() override { ::close(number_); }

    int number() const { return number_; }

    void write(std::uint64_t offset, std::string_view bytes) override {
        while (!bytes.empty()) {
            const auto taken = static_cast<std::size_t>(checked_call(name_, "cannot write it", [&] {
                return ::pwrite(number_, bytes.data(), bytes.size(), static_cast<off_t>(offset));
            }));
            bytes.remove_prefix(taken);
            offset += taken;
        }
    }

    void sync() override {
#ifdef F_FULLFSYNC  // where fsync stops at the drive's cache
        checked_call(name_, "cannot sync it", [&] { return ::fcntl(number_, F_FULLFSYNC); });
#else
        checked_call(name_, "cannot sync it", [&] { return ::fsync(number_); });
#endif
    }

    std::string read(std::uint64_t offset, std::uint64_t most) const {
        struct stat facts{};
        checked_call(name_, "cannot read it", [&] { return ::fstat(number_, &facts); });
        std::string bytes(std::min(most, std::max(static_cast<std::uint64_t>(facts.st_size), offset) - offset), '\0');
        for (std::size_t filled = 0; filled < bytes.size();) {
            const auto got = checked_call(name_, "cannot read it", [&] {
                return ::pread(number_, &bytes[filled], bytes.size() - filled, static_cast<off_t>(offset + filled));
            });
            if (got == 0) bytes.resize(filled);
            filled += static_cast<std::size_t>(got);
        }
        return bytes;
    }

private:
    std::filesystem::path name_;
    int number_;
};

// A flock belongs to the open file, so it also keeps out other threads, and passes to a child that writes a snapshot.
class real_claim final : public file_system::claim {
public:
    explicit real_claim(const std::filesystem::path& name) : file_(name, O_RDONLY) {}
    real_claim(const real_claim&) = delete;
    real_claim& operator=(const real_claim&) = delete;
    ~real_claim() override { ::flock(descriptor(), LOCK_UN); }  // the host's own children may have it open

    int descriptor() const override { return file_.number(); }

private:
    real_file file_;
};

class real_file_system final : public file_system {
public:
    std::unique_ptr<file> open(const path& name) override {
        return std::make_unique<real_file>(name, O_WRONLY | O_CREAT);
    }

    std::string read(const path& name, std::uint64_t offset, std::uint64_t most) override {
        return real_file{name, O_RDONLY}.read(offset, most);
    }

    std::optional<std::uint64_t> size(const path& name) override {
        return std::filesystem::exists(name) ? std::optional{std::filesystem::file_size(name)} : std::nullopt;
    }

    void rename(const path& from, const path& to) override { std::filesystem::rename(from, to); }
    void remove(const path& name) override { std::filesystem::remove(name); }

    void make_folder(const path& name) override {
        if (name == name.root_path()) return;
        if (!std::filesystem::exists(name.parent_path())) make_folder(name.parent_path());
        std::filesystem::create_directory(name);
        // Even if it was there: whoever made it may have died before this. A parent that is closed to us was not ours.
        if (::access(name.parent_path().c_str(), R_OK | W_OK) == 0) sync_folder(name.parent_path());
    }

    std::vector<std::string> list(const path& folder) override {
        std::vector<std::string> names;
        for (const auto& each : std::filesystem::directory_iterator{folder}) names.push_back(each.path().filename());
        return names;
    }

    void sync_folder(const path& name) override { real_file{name, O_RDONLY | O_DIRECTORY}.sync(); }

    std::unique_ptr<claim> lock(const path& name, std::chrono::milliseconds patience) override {
        constexpr std::chrono::milliseconds interval{5};
        auto held = std::make_unique<real_claim>(name);
        const auto take = [&] {
            return ::flock(held->descriptor(), LOCK_EX | LOCK_NB) == 0 ? 1 : errno == EWOULDBLOCK ? 0 : -1;
        };
        for (; checked_call(name, "cannot lock it", take) == 0; patience -= interval) {
            if (patience <= patience.zero()) return nullptr;
            std::this_thread::sleep_for(interval);
        }
        return held;
    }
};

}  // namespace

file_system& file_system::real() {
    static real_file_system files;
    return files;
}

void file_system::replace(const path& name, std::string_view bytes) {
    const path partial = path{name}.concat(partial_suffix);
    remove(partial);
    try {
        const std::unique_ptr<file> written = open(partial);
        written->write(0, bytes);
        written->sync();
        rename(partial, name);
    } catch (const std::system_error&) {
        remove(partial);  // it may be what fills the disk
        throw;
    }
    sync_folder(name.parent_path());
}

void snapshot::write(const std::filesystem::path& path) const {
    file_system::real().replace(std::filesystem::absolute(path), bytes());
}

}  // namespace vigil::durable
