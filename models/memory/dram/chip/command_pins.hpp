#pragma once

#include <memory>

#include "bytelane/base/wire.hpp"
#include "bytelane/memory/dram/chip/sdram_commands.hpp"

namespace bytelane {

/// The command and address pins that all the chips of a channel share, and a CS# for each rank.
class CommandPins {
 public:
  static constexpr unsigned kAllRanks = ~0U;

  explicit CommandPins(const DramConfig& dram);

  /// Bit k of `ranks` selects rank k.
  void drive(const Command& command, unsigned ranks);
  /// Bit k is set while the CS# of rank k is low.
  [[nodiscard]] unsigned selected() const {
    unsigned ranks = 0;
    for (std::size_t rank = cs_n_.size(); rank-- > 0;)
      ranks = ranks << 1 | (cs_n_[rank]->read() ? 0 : 1);
    return ranks;
  }
  [[nodiscard]] CommandLevels sample() const;  ///< As a selected chip sees them.
  void list_signals(SignalCatalog& catalog);

 private:
  CommandCode code_;
  /// Not a pin: the name of what the pins say, for people who read waveforms.
  NamedWires<CommandType> command_{"command", CommandType::nop};
  Wire cke_{"cke", true};
  std::vector<std::unique_ptr<Wire>> cs_n_;
  Wire act_n_{"act_n", true};
  Wire ras_n_{"ras_n", true};
  Wire cas_n_{"cas_n", true};
  Wire we_n_{"we_n", true};
  Wires bg_;
  Wires ba_;
  Wires a_;
};

}  // namespace bytelane
