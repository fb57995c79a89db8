#include <vigil/durable/output.hpp>

#include <algorithm>
#include <utility>

#include "bookkeeping.hpp"

namespace vigil::durable {
namespace {

// It is synced only at snapshots. After a crash the lines since then are written again over themselves, which mends
// what was torn, and shows nothing twice to a reader who follows the file.
class jsonl_output final : public output {
public:
    jsonl_output(const std::filesystem::path& path, file_system& files)
        : path_(std::filesystem::absolute(path)), files_(&files) {}

    std::uint64_t resume(const checkpoint& synced) override {
        found_ = files_->size(path_).value_or(0);
        end_ = synced.bookmark;
        if (found_ < end_) {
            detail::refuse_storage(path_, fmt::format("it has {} bytes, and had {}: put it back, or give the output a "
                                                      "new name to start a new file",
                                                      found_, end_));
        }
        file_ = files_->open(path_);
        lock_ = files_->lock(path_, {});
        if (!lock_) detail::refuse_storage(path_, "another output is writing to it");
        files_->sync_folder(path_.parent_path());
        return synced.matches;
    }

    void write(std::span<const match_record> matches) override {
        lines_.clear();
        for (const match_record& each : matches) lines_.append(each.json) += '\n';
        if (end_ < found_) require_own_lines();
        file_->write(end_, lines_);
        end_ += lines_.size();
        is_synced_ = false;
    }

    std::uint64_t sync() override {
        if (end_ < found_) refuse_from(end_);
        if (!std::exchange(is_synced_, true)) file_->sync();
        return end_;
    }

private:
    // A power cut leaves zeros where a write was lost.
    void require_own_lines() const {
        const std::string there = files_->read(path_, end_, lines_.size());
        const auto agree = [](char found, char wanted) { return found == wanted || found == '\0'; };
        if (const auto odd = std::ranges::mismatch(there, lines_, agree).in1; odd != there.end())
            refuse_from(end_ + static_cast<std::uint64_t>(odd - there.begin()));
    }

    [[noreturn]] void refuse_from(std::uint64_t offset) const {
        detail::refuse_storage(path_, fmt::format("after its first {} bytes it holds what this folder did not write; "
                                                  "choose another file, or cut it to that size",
                                                  offset));
    }

    std::filesystem::path path_;
    file_system* files_;
    std::unique_ptr<file_system::file> file_;
    std::unique_ptr<file_system::claim> lock_;
    std::uint64_t found_ = 0;  // its size at the start
    std::uint64_t end_ = 0;
    bool is_synced_ = true;
    std::string lines_;
};

}  // namespace

std::unique_ptr<output> jsonl_file(const std::filesystem::path& path, file_system& files) {
    return std::make_unique<jsonl_output>(path, files);
}

}  // namespace vigil::durable
