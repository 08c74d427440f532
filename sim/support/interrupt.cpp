#include "sim/support/interrupt.hpp"

#include <csignal>
#include <stdexcept>

namespace bytelane {
namespace {

volatile std::sig_atomic_t interrupted = 0;

}  // namespace

void catch_interrupt() {
  struct sigaction action {};
  action.sa_handler = [](int) { interrupted = 1; };
  sigaction(SIGINT, &action, nullptr);
}

void stop_if_interrupted() {
  if (was_interrupted()) throw std::runtime_error(kInterrupted);
}

bool was_interrupted() { return interrupted != 0; }

}  // namespace bytelane
