#pragma once

#include <deque>

#include "bytelane/memory/memory_system.hpp"
#include "bytelane/memory/sram/sram_controller.hpp"

namespace bytelane {

/// One static RAM chip for each lane, behind one controller or one each.
class SramSystem final : public MemorySystem {
 public:
  SramSystem(const sc_core::sc_module_name& name, const SramConfig& config, const Wiring& wiring);

  MemoryTiming& timing() override { return timing_; }
  void suspend_pins() override;
  MemoryCounters counters_at(BusCycle /*end*/) override {
    return timing_.channels.front().counters;
  }
  DataLines& data_lines(unsigned lane) override { return chips_[lane].dq; }
  void list_signals(SignalCatalog& catalog) override;

 private:
  Clock& clock_;
  SramTiming timing_;
  std::deque<SramController> controllers_;
  std::deque<SramChip> chips_;
};

}  // namespace bytelane
