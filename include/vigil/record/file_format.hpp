#pragma once

#include <vigil/record/source.hpp>

namespace vigil::record {

enum class file_format { csv, jsonl, fix, journal };

// A journal is known by its first bytes. Text is known by its name (.csv, .tsv, .jsonl, .ndjson or .fix, before any .gz
// or .zst), and failing that by its first block. None of the input is used up.
[[nodiscard]] file_format detect_format(source& input);

}  // namespace vigil::record
