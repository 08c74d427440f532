#include "bytelane/memory/sram/sram_system.hpp"

#include "bytelane/memory/channels.hpp"

namespace bytelane {

SramSystem::SramSystem(const sc_core::sc_module_name& name, const SramConfig& config,
                       const Wiring& wiring)
    : MemorySystem(name), clock_(wiring.clock), timing_(config, wiring.bus_config) {
  const BusConfig& bus = wiring.bus_config;
  for (unsigned channel = 0; channel < bus.channels(); ++channel) {
    controllers_.emplace_back(numbered("controller", channel).c_str(), config, bus.lanes,
                              timing_.channels[channel], clock_, BusReceiver(wiring.bus, channel));
  }
  for (unsigned lane = 0; lane < bus.lanes; ++lane) {
    SramController& controller = controllers_[lane / bus.lanes_per_channel()];
    controller.chips.push_back(&chips_.emplace_back(
        numbered("chip", lane).c_str(), ChipCells(wiring.store, lane), bus.lanes, controller.pins));
  }
}

void SramSystem::suspend_pins() {
  for (SramController& controller : controllers_) controller.go_idle();
}

void SramSystem::list_signals(SignalCatalog& catalog) {
  list_channels(catalog, clock_.clk, controllers_,
                [&](SramChip& chip) { catalog.add_all(chip.ce_n, chip.dq); });
}

}  // namespace bytelane
