#pragma once

#include <deque>

#include "bytelane/base/clock.hpp"
#include "bytelane/cpu/lsu/cpu_observer.hpp"
#include "bytelane/cpu/lsu/lane_shifter.hpp"

namespace bytelane {

enum class Operation : std::uint8_t { none, load, store };
constexpr auto names(Operation) { return name_list("NONE", "LOAD", "STORE"); }

/// Shows the inside of the load/store unit on signals, each step at its own time. The request is
/// zero between accesses. Its results stay until the next begins, but no longer than kLinger
/// cycles, so that no signal depends on what happened before a waveform's window.
class CpuSignals final : public CpuObserver {
 public:
  CpuSignals(const CpuConfig& cpu, unsigned lanes, ClockIn& clock);

  void access_begins(const Access& access, const Verdict& verdict, const AccessBytes& bytes,
                     CpuCycle now) override;
  void entered(CpuState state, CpuCycle now) override;
  void shifted(const ShiftEvent& event, CpuCycle now) override;
  void access_ends(const AccessBytes& bytes, CpuCycle now) override;

  /// From the CPU's thread.
  void wait_until(CpuCycle now);
  void list_signals(SignalCatalog& catalog);

 private:
  static constexpr CpuCycle kLinger{1000};

  void clear_results();
  void show_value(const AccessBytes& bytes, Wires& wires) const;

  const CpuConfig& cpu_;
  LaneShifter shifter_;
  ClockIn& clock_;
  Access access_;
  Verdict verdict_;
  std::optional<CpuCycle> results_until_;

  NamedWires<CpuState> state_{"state"};
  NamedWires<Operation> operation_{"op"};
  Wires address_{"address", 64};
  Wires size_{"size", std::bit_width(kMaxAccessBytes)};
  Wires pc_{"pc", 64};
  Wire misaligned_{"misaligned"};
  Wires store_data_{"store_data", 8 * kMaxValueBytes};
  Wires load_data_{"load_data", 8 * kMaxValueBytes};

  Wires shift_in_{"shift_in", 8 * kMaxValueBytes};
  Wires shift_left_{"shift_left", 6};
  Wires shift_right_{"shift_right", 6};
  Wires shift_out_{"shift_out", 8 * kMaxValueBytes};

  Wire interrupt_{"interrupt"};
  Wires vector_{"vector", 32};
  std::deque<Wires> fault_registers_;
};

}  // namespace bytelane
