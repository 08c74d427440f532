#include "bytelane/memory/dram/chip/command_pins.hpp"

namespace bytelane {

CommandPins::CommandPins(const DramConfig& dram) : dram_(dram) {
  const Standard& standard = *dram.timing.standard;
  if (standard.power_up(dram.timing).front().stage == PowerUpStep::Stage::in_reset)
    reset_n_.emplace("reset_n", true);
  for (unsigned rank = 0; rank < dram.ranks; ++rank) {
    cs_n_.push_back(
        std::make_unique<Wire>("cs" + (rank == 0 ? "" : std::to_string(rank)) + "_n", true));
  }
  for (const PinGroup& group : standard.pins.groups(dram)) {
    idle_.at(groups_.size()) = group.idle;
    groups_.push_back(std::make_unique<Signal<std::uint32_t>>(
        std::string(group.name), Probeable::Shape{group.width}, group.idle));
  }
}

void CommandPins::drive(const Command& command, unsigned ranks) {
  const bool is_nop = command.type == CommandType::nop;
  const PinLevels levels = is_nop ? idle_ : dram_.timing.standard->pins.encode(command, dram_);
  for (unsigned rank = 0; rank < cs_n_.size(); ++rank)
    cs_n_[rank]->write(is_nop || (ranks >> rank & 1) == 0);
  for (std::size_t i = 0; const auto& group : groups_) group->write(levels[i++]);
  command_.set(command.type);
}

void CommandPins::drive(PowerUpStep::Stage stage) {
  if (reset_n_) reset_n_->write(stage >= PowerUpStep::Stage::reset_released);
  cke_.write(stage >= PowerUpStep::Stage::cke_high);
}

CommandLevels CommandPins::sample() const {
  CommandLevels levels{cke_.read(), false};
  for (std::size_t i = 0; const auto& group : groups_) levels.pins[i++] = group->read();
  return levels;
}

void CommandPins::list_signals(SignalCatalog& catalog) {
  catalog.add(command_);
  if (reset_n_) catalog.add(*reset_n_);
  catalog.add(cke_);
  for (const auto& select : cs_n_) catalog.add(*select);
  for (const auto& group : groups_) catalog.add(*group);
}

}  // namespace bytelane
