#pragma once

#include <optional>

#include "bytelane/memory/dram/command.hpp"
#include "bytelane/memory/dram/dram_config.hpp"

namespace bytelane {

/// The levels on an SDRAM's command and address pins. The default deselects the chip.
struct CommandLevels {
  bool cke = true;
  bool cs_n = true;
  bool ras_n = true;
  bool cas_n = true;
  bool we_n = true;
  std::uint32_t ba = 0;
  std::uint32_t a = 0;
  // DDR4 only.
  bool act_n = true;
  std::uint32_t bg = 0;
};

/// The datasheet's truth table, in both directions. The pins name no rank, and in a READ or WRITE
/// no row. A LOAD MODE has its register's number as its bank, and the bits as its row.
class CommandCode {
 public:
  explicit CommandCode(const DramConfig& dram);

  [[nodiscard]] CommandLevels encode(const Command& command) const;
  /// Nothing for BURST TERMINATE or ZQ CALIBRATION, which are not modelled.
  [[nodiscard]] std::optional<Command> decode(const CommandLevels& levels, BusCycle cycle) const;

  [[nodiscard]] bool has_act_pin() const { return has_act_pin_; }
  [[nodiscard]] unsigned address_pins() const { return address_pins_; }
  [[nodiscard]] unsigned bank_pins() const { return bank_pins_; }
  [[nodiscard]] unsigned group_pins() const { return group_pins_; }

 private:
  bool has_act_pin_;
  unsigned banks_;
  unsigned group_bits_;
  unsigned address_pins_;
  unsigned bank_pins_;
  unsigned group_pins_;
};

/// How many clocks an SDR chip's DQM takes to act on read data. On write data it acts at once.
inline constexpr int kDqmReadLatency = 2;

}  // namespace bytelane
