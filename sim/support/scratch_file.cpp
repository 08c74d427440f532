#include "sim/support/scratch_file.hpp"

#include <unistd.h>

#include <cstdlib>

#include "sim/support/error.hpp"

namespace bytelane {

ScratchFile::ScratchFile() : file_(nullptr, std::fclose) {
  const char* const chosen = std::getenv("TMPDIR");
  const std::string folder = chosen != nullptr && *chosen != 0 ? chosen : P_tmpdir;
  std::string name = folder + "/bytelane-XXXXXX";
  const int descriptor = mkstemp(name.data());
  if (descriptor >= 0) file_.reset(fdopen(descriptor, "w+"));
  if (!file_ || unlink(name.c_str()) != 0)
    fail_to("make a temporary file in " + printable(folder) + " ($TMPDIR)");
}

std::string ScratchFile::path() const { return "/proc/self/fd/" + std::to_string(fileno(get())); }

}  // namespace bytelane
