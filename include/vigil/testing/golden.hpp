// Text against a file that holds what it should be.
#pragma once

#include <filesystem>
#include <string_view>
#include <vigil/testing/verdict.hpp>

namespace vigil::testing {

enum class golden_mode { check, update };

// `update` if the environment has VIGIL_UPDATE_GOLDEN=1.
[[nodiscard]] golden_mode golden_mode_from_environment();

// A failure lists the lines that went and came. Line endings do not count. An update rewrites the file, and passes.
verdict agrees_with_golden(std::string_view text, const std::filesystem::path& file,
                           golden_mode mode = golden_mode_from_environment());

}  // namespace vigil::testing
