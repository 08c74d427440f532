#include "bytelane/cpu/cpu.hpp"

namespace bytelane {
namespace {

constexpr std::size_t kStackBytes = std::size_t{16} << 20;

}  // namespace

Cpu::Cpu(const sc_core::sc_module_name& name, LoadStoreUnit& unit, Clock& clock)
    : sc_module(name),
      signals(unit.config(), unit.path().shifter().lanes(), clock),
      unit_(unit),
      clock_(clock) {
  SC_HAS_PROCESS(Cpu);
  SC_THREAD(thread);
  set_stack_size(kStackBytes);
}

void Cpu::run(std::function<void()> program) {
  program_ = std::move(program);
  sc_core::sc_start();
  if (thrown_) std::rethrow_exception(thrown_);
}

void Cpu::catch_up() {
  if (clock_.is_running()) {
    signals.wait_until(unit_.now());
  } else {
    // Only to a bus edge, so that the clock can start in step.
    clock_.wait_until(ClockRatio(unit_.config().clock_multiple).last_edge(unit_.now()));
  }
  if (on_pause) asked_stop_ = on_pause();
  next_pause_ = std::min(unit_.now() + kQuantum, asked_stop_);
}

void Cpu::thread() {
  try {
    program_();
  } catch (const sc_core::sc_unwind_exception&) {
    throw;
  } catch (...) {
    thrown_ = std::current_exception();  // The kernel would keep only its text.
  }
  sc_core::sc_pause();
  // SystemC does not tell AddressSanitizer when a thread ends, so this one only goes to sleep.
  sc_core::wait();
}

}  // namespace bytelane
