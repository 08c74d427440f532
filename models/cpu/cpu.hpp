#pragma once

#include <exception>
#include <functional>

#include "bytelane/cpu/cpu_signals.hpp"
#include "bytelane/cpu/load_store_unit.hpp"

namespace bytelane {

/// A thread that runs sequential code against the load/store unit.
class Cpu : public sc_core::sc_module {
 public:
  static constexpr CpuCycle kNoStop{kNever.count};

  Cpu(const sc_core::sc_module_name& name, LoadStoreUnit& unit, Clock& clock);

  CpuSignals signals;
  /// Called between accesses whenever the kernel has caught up. Returns a later cycle at which it
  /// must be called again, or kNoStop.
  std::function<CpuCycle()> on_pause;

  /// Starts the kernel, and returns when `program` has. Rethrows what it throws.
  void run(std::function<void()> program);

  /// Code that runs ahead of the kernel calls this often. It lets the kernel catch up now and then.
  void keep_pace() {
    if (unit_.now() >= next_pause_) catch_up();
  }
  void catch_up();
  [[nodiscard]] CpuCycle next_pause() const { return next_pause_; }
  /// The next pause that idle time must not pass over. With the clock stopped, there are few.
  [[nodiscard]] CpuCycle next_stop() const {
    return clock_.is_running() ? next_pause_ : asked_stop_;
  }

  void idle(CpuCycle cycles) {
    const CpuCycle end = unit_.now() + cycles;
    while (end >= next_stop()) [[unlikely]] {
      unit_.idle(later({}, next_stop() - unit_.now()));
      catch_up();
    }
    unit_.idle(end - unit_.now());
  }

 private:
  static constexpr CpuCycle kQuantum{10'000};

  void thread();

  LoadStoreUnit& unit_;
  Clock& clock_;
  CpuCycle next_pause_ = kQuantum;
  CpuCycle asked_stop_ = kNoStop;
  std::function<void()> program_;
  std::exception_ptr thrown_;
};

}  // namespace bytelane
