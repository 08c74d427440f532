// bytelane-clang: reads a Header from standard input, and writes its Layouts to standard output. It
// is a program of its own because loading libclang takes 30 ms.

#include <sys/prctl.h>
#include <unistd.h>

#include <csignal>

#include "sim/layout/clang/lay_out.hpp"
#include "sim/support/archive.hpp"
#include "sim/support/error.hpp"

int main() {
  using namespace bytelane;
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  alarm(kMostLayoutSeconds);
  Layouts layouts;
  Header header;
  try {
    if (!archive(header, stdin, std::fread)) fail("this program is for 'bytelane layout' to run");
    layouts = lay_out(header);
  } catch (const std::exception& error) {
    layouts.errors = {header.name + ": " + error.what()};
  }
  _exit(archive(layouts, stdout, std::fwrite) && std::fflush(stdout) == 0 ? 0 : 1);
}
