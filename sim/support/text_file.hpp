#pragma once

#include <filesystem>
#include <string>

namespace bytelane {

/// All of a file that people write by hand. Errors call it `name`.
std::string read_text(const std::filesystem::path& path, const std::string& name);

}  // namespace bytelane
