#include <csignal>
#include <cstdlib>
#include <systemc>

#include "sim/cli/command_line.hpp"
#include "sim/support/error.hpp"
#include "sim/support/interrupt.hpp"

int sc_main(int argc, char* argv[]) {
  try {
    return static_cast<int>(bytelane::run_command_line(argc, argv));
  } catch (const std::bad_alloc&) {
    bytelane::print_error("out of memory");
  } catch (const std::exception& error) {
    bytelane::print_error(bytelane::was_interrupted() ? bytelane::kInterrupted : error.what());
  }
  if (bytelane::was_interrupted()) {  // Dying of SIGINT also ends a shell's loop.
    std::signal(SIGINT, SIG_DFL);
    std::raise(SIGINT);
  }
  return static_cast<int>(bytelane::ExitStatus::bad_input);
}

int main(int argc, char* argv[]) {
  setenv("SYSTEMC_DISABLE_COPYRIGHT_MESSAGE", "1", 1);
  return sc_core::sc_elab_and_sim(argc, argv);
}
