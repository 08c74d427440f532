#include "bytelane/memory/dram/chip/command_pins.hpp"

namespace bytelane {

CommandPins::CommandPins(const DramConfig& dram)
    : code_(dram),
      bg_("bg", code_.group_pins()),
      ba_("ba", code_.bank_pins()),
      a_("a", code_.address_pins()) {
  for (unsigned rank = 0; rank < dram.ranks; ++rank) {
    cs_n_.push_back(
        std::make_unique<Wire>("cs" + (rank == 0 ? "" : std::to_string(rank)) + "_n", true));
  }
}

void CommandPins::drive(const Command& command, unsigned ranks) {
  const CommandLevels levels = code_.encode(command);
  for (unsigned rank = 0; rank < cs_n_.size(); ++rank)
    cs_n_[rank]->write(levels.cs_n || (ranks >> rank & 1) == 0);
  ras_n_.write(levels.ras_n);
  cas_n_.write(levels.cas_n);
  we_n_.write(levels.we_n);
  ba_.write(levels.ba);
  a_.write(levels.a);
  command_.set(command.type);
  if (!code_.has_act_pin()) return;
  act_n_.write(levels.act_n);
  bg_.write(levels.bg);
}

CommandLevels CommandPins::sample() const {
  const auto number = [](const Wires& wires) { return static_cast<std::uint32_t>(wires.read()); };
  return {cke_.read(), false,      ras_n_.read(), cas_n_.read(), we_n_.read(),
          number(ba_), number(a_), act_n_.read(), number(bg_)};
}

void CommandPins::list_signals(SignalCatalog& catalog) {
  catalog.add_all(command_, cke_);
  for (const auto& select : cs_n_) catalog.add(*select);
  if (code_.has_act_pin()) catalog.add(act_n_);
  catalog.add_all(ras_n_, cas_n_, we_n_);
  if (code_.has_act_pin()) catalog.add(bg_);
  catalog.add_all(ba_, a_);
}

}  // namespace bytelane
