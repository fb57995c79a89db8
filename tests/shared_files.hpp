// Real recordings and case lists, which are not ours to distribute, are looked for in ../shared.
#pragma once

#include <fmt/core.h>

#include <filesystem>
#include <optional>
#include <string_view>

// The path of a shared file or folder. If it is absent, says that its test is skipped; `./dev test` repeats the line.
inline std::optional<std::filesystem::path> shared_file(std::string_view name) {
    auto path = std::filesystem::path{VIGIL_SHARED_DIR} / name;
    if (std::filesystem::exists(path)) return path;
    fmt::print("skipped: the test that reads ../shared/{}, which is absent\n", name);
    return std::nullopt;
}
