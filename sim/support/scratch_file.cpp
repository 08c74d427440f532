#include "sim/support/scratch_file.hpp"

#include <unistd.h>

#include <filesystem>

#include "sim/support/error.hpp"

namespace bytelane {

ScratchFile::ScratchFile() : file_(nullptr, std::fclose) {
  std::string name = std::filesystem::temp_directory_path() / "bytelane-XXXXXX";
  file_.reset(fdopen(mkstemp(name.data()), "w+"));
  if (!file_ || unlink(name.c_str()) != 0) fail_to("make a temporary file");
}

std::string ScratchFile::path() const { return "/proc/self/fd/" + std::to_string(fileno(get())); }

}  // namespace bytelane
