// The text of a recording, whatever it is stored in.
#pragma once

#include <concepts>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

namespace vigil::record {

// Yields UTF-8, a block at a time. gzip and zstd are known by their contents, and UTF-16 by its byte-order mark.
class source {
public:
    // A file or a pipe; "-" is standard input. `encoding`, such as "windows-1252", is for text with no byte-order mark.
    [[nodiscard]] static source file(const std::filesystem::path& path, std::string encoding = "UTF-8");

    // Text in memory. `name` stands for the file in messages.
    [[nodiscard]] static source text(std::string contents, std::string name = "text");

    // Implicit, so that a path can be given wherever a source is wanted.
    template <std::convertible_to<std::filesystem::path> Path>
    source(const Path& path) : source{file(path)} {}

    source(source&&) noexcept;
    source& operator=(source&&) noexcept;
    ~source();

    // Valid until the next call. Empty at the end, and after an error has been thrown.
    [[nodiscard]] std::string_view next_block();

    // What next_block() will give.
    [[nodiscard]] std::string_view peek_block();

    [[nodiscard]] const std::string& name() const noexcept;

private:
    class pipeline;
    explicit source(std::unique_ptr<pipeline> stages);

    std::unique_ptr<pipeline> pipeline_;
    std::string_view peeked_;
};

}  // namespace vigil::record
