#include <vigil/record/sink.hpp>

#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <system_error>

namespace vigil::record {
namespace {

class file_device final : public sink::device {
public:
    // Standard output goes through its FILE, so that it stays in order with what the program prints.
    explicit file_device(const std::filesystem::path& path) : name_{path == "-" ? "standard output" : path.string()} {
        if (path == "-") return;
        file_ = {std::fopen(path.c_str(), "wbe"), std::fclose};
        check(file_ != nullptr, "cannot create the file");
        check(std::setvbuf(file_.get(), nullptr, _IONBF, 0) == 0, "cannot create the file");
    }

    void write(std::string_view bytes) override {
        const bool taken = std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) == bytes.size();
        check(taken && std::fflush(file_.get()) == 0, "cannot write the file");
    }

    void sync() override { check(fsync(fileno(file_.get())) == 0, "cannot sync the file"); }

private:
    void check(bool succeeded, const char* problem) const {
        if (succeeded) return;
        const int cause = errno;
        throw std::system_error{cause, std::generic_category(), name_ + ": " + problem};
    }

    std::string name_;
    std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_{stdout, std::fflush};
};

class text_device final : public sink::device {
public:
    explicit text_device(std::string& contents) : contents_{contents} {}

    void write(std::string_view bytes) override { contents_ += bytes; }

private:
    std::string& contents_;
};

}  // namespace

sink sink::file(const std::filesystem::path& path) { return sink{std::make_unique<file_device>(path)}; }
sink sink::text(std::string& contents) { return sink{std::make_unique<text_device>(contents)}; }

}  // namespace vigil::record
