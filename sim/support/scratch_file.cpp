#include "sim/support/scratch_file.hpp"

#include "sim/support/error.hpp"

namespace bytelane {

ScratchFile::ScratchFile() : file_(std::tmpfile(), std::fclose) {
  if (!file_) fail_to("make a temporary file");
}

std::string ScratchFile::path() const { return "/proc/self/fd/" + std::to_string(fileno(get())); }

}  // namespace bytelane
