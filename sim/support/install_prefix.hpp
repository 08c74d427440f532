#pragma once

#include <filesystem>

namespace bytelane {

/// The folder above the program's own bin, in a build tree or wherever it was installed or moved.
inline const std::filesystem::path& install_prefix() {
  static const std::filesystem::path prefix =
      std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path();
  return prefix;
}

}  // namespace bytelane
