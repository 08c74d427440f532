#pragma once

#include "bytelane/base/cycles.hpp"
#include "bytelane/base/wire.hpp"

namespace bytelane {

/// The bus clock, and the link between cycles and the kernel's time. Unlike sc_clock it can stand
/// still, which it does while the fast engine runs.
class Clock : public sc_core::sc_module, public virtual sc_core::sc_interface {
 public:
  /// The kernel's time 0 is the rising edge of `first`, which is negative to show a power-up.
  Clock(const sc_core::sc_module_name& name, double period_ns, ClockRatio ratio = ClockRatio(1),
        BusCycle first = {});

  Wire clk{"clk"};

  [[nodiscard]] const sc_core::sc_event& rising_edge() const { return clk.posedge_event(); }
  [[nodiscard]] const sc_core::sc_event& falling_edge() const { return clk.negedge_event(); }

  /// Raises the clock now, and keeps it running.
  void start();
  void stop();
  [[nodiscard]] bool is_running() const { return running_; }

  /// The cycle that began at the last rising edge.
  [[nodiscard]] BusCycle cycle() const { return cycle_; }

  /// From a thread: waits for `cycle` and for its clock edge, so that what the thread then writes
  /// is first sampled at the edge after.
  void wait_until(CpuCycle cycle);
  void wait_until(BusCycle cycle) { wait_until(ratio_.to_cpu(cycle)); }

  /// The last cycle that the kernel's 64-bit time is sure to hold.
  [[nodiscard]] CpuCycle last_cycle() const;
  /// The kernel's time at which the cycle begins, or its greatest after that.
  [[nodiscard]] std::uint64_t ticks_at(CpuCycle cycle) const;

 private:
  void toggle();
  [[nodiscard]] std::uint64_t ticks_at(BusCycle edge) const;

  std::uint64_t period_;  ///< In the kernel's ticks.
  std::uint64_t most_edges_;
  sc_core::sc_time high_time_;
  sc_core::sc_time low_time_;
  sc_core::sc_time next_low_time_;
  ClockRatio ratio_;
  BusCycle first_;
  BusCycle cycle_;
  bool running_ = false;
  sc_core::sc_event next_toggle_;
};

/// The clock input of a module that needs to know which cycle it is.
class ClockIn : public sc_core::sc_port<Clock> {
 public:
  ClockIn() : sc_port("clock") {}

  // For sensitivity lists, as in sc_in<bool>.
  sc_core::sc_event_finder_t<Clock> pos{*this, &Clock::rising_edge};
  sc_core::sc_event_finder_t<Clock> neg{*this, &Clock::falling_edge};
};

}  // namespace bytelane
