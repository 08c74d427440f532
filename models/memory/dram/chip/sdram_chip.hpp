#pragma once

#include "bytelane/base/clock.hpp"
#include "bytelane/memory/data_lines.hpp"
#include "bytelane/memory/dram/chip/command_pins.hpp"
#include "bytelane/memory/dram/chip/sdram_core.hpp"

namespace bytelane {

/// The chip of one byte lane on its pins; with several ranks, the chips that share that lane. A
/// broken rule is a SystemC error that names the chip and the rule.
class SdramChip : public sc_core::sc_module {
 public:
  SdramChip(const sc_core::sc_module_name& name, const DramConfig& dram, unsigned lanes,
            ChipCells cells, Clock& clock, const CommandPins& pins);

  std::vector<SdramCore> ranks;
  DataLines dq{"dq"};
  Wire dqm{"dqm"};

 private:
  void on_rising_edge();
  void on_falling_edge();
  void work(unsigned selected);
  template <typename Edge>
  void clock_ranks(Edge edge);

  Clock& clock_;
  const CommandPins& pins_;
  bool is_idle_ = true;  ///< Until the next command.
};

}  // namespace bytelane
