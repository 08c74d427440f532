#pragma once

#include <memory>

#include "bytelane/base/wire.hpp"
#include "bytelane/memory/dram/chip/sdram_core.hpp"

namespace bytelane {

/// The command and address pins that all the chips of a channel share, and a CS# for each rank.
class CommandPins {
 public:
  static constexpr unsigned kAllRanks = ~0U;

  explicit CommandPins(const DramConfig& dram);

  /// Bit k of `ranks` selects rank k.
  void drive(const Command& command, unsigned ranks);
  /// Sets RESET# and CKE, which are high once the power-up is over.
  void drive(PowerUpStep::Stage stage);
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
  DramConfig dram_;
  /// Not a pin: the name of what the pins say, for people who read waveforms.
  NamedWires<CommandType> command_{"command", CommandType::nop};
  std::optional<Wire> reset_n_;
  Wire cke_{"cke", true};
  std::vector<std::unique_ptr<Wire>> cs_n_;
  std::vector<std::unique_ptr<Signal<std::uint32_t>>> groups_;  ///< Those of the standard.
  PinLevels idle_{};
};

}  // namespace bytelane
