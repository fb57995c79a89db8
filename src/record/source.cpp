#include <vigil/record/error.hpp>
#include <vigil/record/source.hpp>

#include <archive.h>
#include <fmt/core.h>
#include <zlib.h>

#include <cerrno>
#include <cstring>
#include <new>
#include <utility>

#include "decoder.hpp"

namespace vigil::record {

// File, zlib, libarchive, decoder: each stage passes on unchanged what is not its own.
// libarchive could read gzip too, but only zlib verifies the checksum.
class source::pipeline {
public:
    pipeline(std::string name, std::string encoding) : name_{std::move(name)}, decoder_{name_, std::move(encoding)} {
        if (!archive_) throw std::bad_alloc{};
        archive_read_support_filter_zstd(archive_.get());
        archive_read_support_format_raw(archive_.get());
        archive_read_support_format_empty(archive_.get());
    }

    void open_file(const std::filesystem::path& path) {
        file_.reset(gzopen(path.c_str(), "rbe"));
        if (!file_) throw read_error{{name_}, fmt::format("cannot open the file: {}", std::strerror(errno))};
        bytes_.resize(block_size);
        start(archive_read_open(archive_.get(), this, nullptr, read_file, nullptr));
    }

    void open_text(std::string contents) {
        bytes_ = std::move(contents);
        start(archive_read_open_memory2(archive_.get(), bytes_.data(), bytes_.size(), block_size));
    }

    std::string_view next_block() {
        // `ended_` is set first, so that it stays set if a stage throws.
        while (!std::exchange(ended_, true)) {
            const void* data = nullptr;
            std::size_t size = 0;
            la_int64_t offset = 0;
            const bool more = check(archive_read_data_block(archive_.get(), &data, &size, &offset));
            const std::string_view text = decoder_.decode({static_cast<const char*>(data), size});
            ended_ = !more;
            if (!text.empty()) return text;
        }
        return {};
    }

    [[nodiscard]] const std::string& name() const noexcept { return name_; }

private:
    static constexpr unsigned block_size = 64 * 1024;

    static la_ssize_t read_file(archive* /*reader*/, void* context, const void** block) {
        auto& self = *static_cast<pipeline*>(context);
        *block = self.bytes_.data();
        const int size = gzread(self.file_.get(), self.bytes_.data(), block_size);
        int code = Z_OK;
        gzerror(self.file_.get(), &code);
        if (code == Z_OK) return size;
        self.file_error_ = code == Z_ERRNO ? std::strerror(errno) : "the gzip data is damaged or cut short";
        return ARCHIVE_FATAL;
    }

    void start(int opened) {
        archive_entry* entry = nullptr;
        ended_ = !check(opened) || !check(archive_read_next_header(archive_.get(), &entry));
    }

    // Whether there is more to read.
    bool check(int status) {
        if (file_error_ == nullptr && (status == ARCHIVE_OK || status == ARCHIVE_EOF)) return status == ARCHIVE_OK;
        const char* cause = file_error_ != nullptr ? file_error_ : "the zstd data is damaged or cut short";
        throw read_error{{name_}, fmt::format("cannot read the file: {}", cause)};
    }

    std::string name_;
    std::string bytes_;  // one block of a file, or all of a text
    std::unique_ptr<gzFile_s, decltype(&gzclose)> file_{nullptr, gzclose};
    const char* file_error_ = nullptr;
    std::unique_ptr<archive, decltype(&archive_read_free)> archive_{archive_read_new(), archive_read_free};
    detail::decoder decoder_;
    bool ended_ = false;
};

source source::file(const std::filesystem::path& path, std::string encoding) {
    const bool standard_input = path == "-";
    auto stages = std::make_unique<pipeline>(standard_input ? "standard input" : path.string(), std::move(encoding));
    stages->open_file(standard_input ? "/dev/stdin" : path);
    return source{std::move(stages)};
}

source source::text(std::string contents, std::string name) {
    auto stages = std::make_unique<pipeline>(std::move(name), "UTF-8");
    stages->open_text(std::move(contents));
    return source{std::move(stages)};
}

source::source(std::unique_ptr<pipeline> stages) : pipeline_{std::move(stages)} {}
source::source(source&&) noexcept = default;
source& source::operator=(source&&) noexcept = default;
source::~source() = default;

std::string_view source::next_block() { return peeked_.empty() ? pipeline_->next_block() : std::exchange(peeked_, {}); }
std::string_view source::peek_block() { return peeked_ = next_block(); }
const std::string& source::name() const noexcept { return pipeline_->name(); }

}  // namespace vigil::record
