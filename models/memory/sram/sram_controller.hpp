#pragma once

#include <vector>

#include "bytelane/memory/bus_receiver.hpp"
#include "bytelane/memory/sram/sram_chip.hpp"
#include "bytelane/memory/sram/sram_timing.hpp"

namespace bytelane {

/// Joins one channel of the bus to its static RAM chips. It acts on the falling edge, so that
/// without wait states a transaction ends in the cycle that starts it.
class SramController : public sc_core::sc_module {
 public:
  SramController(const sc_core::sc_module_name& name, const SramConfig& sram, unsigned lanes,
                 SramControllerCore& core, Clock& clock, BusReceiver bus);

  SramPins pins;
  std::vector<SramChip*> chips;  ///< By lane.

  void go_idle();

 private:
  void before_end_of_elaboration() override;
  void on_falling_edge();
  void on_rising_edge();
  void forward_data();

  unsigned lanes_;
  SramControllerCore& core_;
  Clock& clock_;
  BusReceiver bus_;
  BusCycle start_;
  BusCycle end_;
  bool word_ends_ = false;  ///< At the coming rising edge.
};

}  // namespace bytelane
