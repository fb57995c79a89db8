// A durable engine's matches as rows in SQLite. Link vigil::durable_sqlite.
#pragma once

#include <vigil/durable/output.hpp>

#include <filesystem>
#include <memory>
#include <string>

namespace vigil::durable {

// Makes the file and the table if need be. Its columns are number, id, rule, time and json. Rows may be deleted.
[[nodiscard]] std::unique_ptr<output> sqlite_table(const std::filesystem::path& file,
                                                   const std::string& table = "matches");

}  // namespace vigil::durable
