#include "bytelane/memory/dram/sdram_system.hpp"

#include "bytelane/memory/channels.hpp"

namespace bytelane {

SdramSystem::SdramSystem(const sc_core::sc_module_name& name, const MemoryConfig& config,
                         const Wiring& wiring)
    : MemorySystem(name),
      config_(config),
      clock_(wiring.clock),
      store_(wiring.store),
      timing_(config.dram, wiring.bus_config),
      power_up_("power_up", config, clock_) {
  const BusConfig& bus = wiring.bus_config;
  for (unsigned channel = 0; channel < bus.channels(); ++channel) {
    controllers_.emplace_back(numbered("controller", channel).c_str(), config.dram,
                              timing_.channels[channel], clock_, BusReceiver(wiring.bus, channel));
    power_up_.channels.push_back(&controllers_.back().pins);
  }
  for (unsigned lane = 0; lane < bus.lanes; ++lane) {
    SdramController& controller = controllers_[lane / bus.lanes_per_channel()];
    controller.chips.push_back(&chips_.emplace_back(numbered("chip", lane).c_str(), config.dram,
                                                    bus.lanes, ChipCells(store_, lane), clock_,
                                                    controller.pins));
  }
}

void SdramSystem::resume_pins(BusCycle now) {
  if (now < BusCycle{}) return power_up_.power_on();
  advance_to(now);
  for (std::size_t channel = 0; channel < controllers_.size(); ++channel) {
    for (SdramChip* chip : controllers_[channel].chips) {
      for (SdramCore& core : chip->ranks)
        core.seed(timing_.channels[channel].state(), config_.dram.timing);
    }
    controllers_[channel].resume();
  }
}

void SdramSystem::suspend_pins() {
  for (SdramController& controller : controllers_) controller.suspend();
  for (SdramChip& chip : chips_) chip.dq.drive(Driver::chip, std::nullopt);
}

const ControllerCore& SdramSystem::busiest() const {
  return *std::ranges::max_element(timing_.channels, {}, [](const ControllerCore& channel) {
    return channel.counters().activates;
  });
}

MemoryCounters SdramSystem::counters_at(BusCycle end) {
  advance_to(end);
  MemoryCounters counters = busiest().counters();
  for (const ControllerCore& channel : timing_.channels)
    counters.last_data = later(counters.last_data, channel.counters().last_data);
  return counters;
}

std::optional<Energy> SdramSystem::energy_at(BusCycle end) {
  advance_to(end);
  Energy energy;
  for (const ControllerCore& channel : timing_.channels)
    energy.add(config_, channel, chips_.size() / timing_.channels.size(), end);
  return energy;
}

RequestPort* SdramSystem::open_port() {
  if (controllers_.size() > 1) return nullptr;
  controllers_.front().serve(
      port_.emplace(timing_.channels.front(), store_, config_.lane_bytes() * chips_.size()));
  return &*port_;
}

void SdramSystem::observe(CommandObserver* observer) {
  for (unsigned channel = 0; channel < timing_.channels.size(); ++channel) {
    timing_.channels[channel].observe(observer, channel);
  }
}

void SdramSystem::list_signals(SignalCatalog& catalog) {
  list_channels(catalog, clock_.clk, controllers_,
                [&](SdramChip& chip) { catalog.add_all(chip.dqm, chip.dq); });
}

void SdramSystem::advance_to(BusCycle cycle) {
  for (ControllerCore& channel : timing_.channels) channel.advance_to(cycle);
}

}  // namespace bytelane
