#pragma once

#include <deque>

#include "bytelane/memory/dram/controller/power_up.hpp"
#include "bytelane/memory/dram/controller/sdram_controller.hpp"
#include "bytelane/memory/dram/sdram_timing.hpp"
#include "bytelane/memory/memory_system.hpp"

namespace bytelane {

/// One SDRAM chip for each lane and rank, behind one controller or one each.
class SdramSystem final : public MemorySystem {
 public:
  SdramSystem(const sc_core::sc_module_name& name, const MemoryConfig& config,
              const Wiring& wiring);

  MemoryTiming& timing() override { return timing_; }
  void resume_pins(BusCycle now) override;
  void suspend_pins() override;
  MemoryCounters counters_at(BusCycle end) override;
  std::optional<Energy> energy_at(BusCycle end) override;
  [[nodiscard]] DramProfile profile() const override { return busiest().profile(); }
  RequestPort* open_port() override;
  void observe(CommandObserver* observer) override;
  DataLines& data_lines(unsigned lane) override { return chips_[lane].dq; }
  void list_signals(SignalCatalog& catalog) override;

  SdramChip& chip(unsigned lane) { return chips_[lane]; }

 private:
  void advance_to(BusCycle cycle);
  [[nodiscard]] const ControllerCore& busiest() const;

  MemoryConfig config_;
  Clock& clock_;
  SparseStore& store_;
  SdramTiming timing_;
  PowerUpSequencer power_up_;
  std::optional<RequestPort> port_;
  std::deque<SdramController> controllers_;
  std::deque<SdramChip> chips_;
};

}  // namespace bytelane
