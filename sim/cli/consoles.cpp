#include "sim/cli/consoles.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include "sim/support/output_file.hpp"
#include "sim/support/progress.hpp"

namespace bytelane {
namespace {

/// However a pipe cuts its data, the program sees the same reads. A terminal gives a line at a
/// time.
std::size_t read_standard_input(std::span<std::uint8_t> bytes) {
  std::size_t filled = 0;
  while (filled < bytes.size()) {
    const ssize_t count = read(STDIN_FILENO, &bytes[filled], bytes.size() - filled);
    if (count <= 0) break;
    filled += count;
    if (isatty(STDIN_FILENO) != 0) break;
  }
  return filled;
}

/// Reads from the runs' shared copy of standard input, and first extends the copy as needed.
std::size_t read_shared(int copy, off_t offset, std::span<std::uint8_t> bytes) {
  struct stat status {};
  if (lockf(copy, F_LOCK, 0) != 0 || fstat(copy, &status) != 0)
    fail("cannot share the standard input");
  const off_t lacking = offset + static_cast<off_t>(bytes.size()) - status.st_size;
  if (lacking > 0) {
    const std::size_t count = read_standard_input(bytes.first(lacking));
    if (pwrite(copy, bytes.data(), count, status.st_size) != static_cast<ssize_t>(count))
      fail("cannot keep a copy of the standard input");
  }
  const ssize_t count = pread(copy, bytes.data(), bytes.size(), offset);
  if (count < 0 || lockf(copy, F_ULOCK, 0) != 0) fail("cannot share the standard input");
  return count;
}

}  // namespace

Console own_console(bool standard_output_is_taken) {
  return {read_standard_input, [=](int stream, std::string_view text) {
            Progress::make_way_for(text);
            if (stream == STDOUT_FILENO && !standard_output_is_taken) return print_text(text);
            std::fwrite(text.data(), 1, text.size(), stderr);
          }};
}

Console shared_console(const ScratchFile& input_so_far, ProgramOutput& written) {
  return {[copy = fileno(input_so_far.get()),
           offset = off_t{0}](std::span<std::uint8_t> bytes) mutable {
            const std::size_t count = read_shared(copy, offset, bytes);
            offset += static_cast<off_t>(count);
            return count;
          },
          [&written](int stream, std::string_view text) {
            (stream == STDOUT_FILENO ? written.out : written.err) += text;
          }};
}

}  // namespace bytelane
