#include "bytelane/bus/bus_wires.hpp"

namespace bytelane {

BusWires::Channel::Channel(const std::string& suffix, unsigned lanes, unsigned address_bits)
    : address("address" + suffix, address_bits),
      ack("ack" + suffix),
      read_data("read_data" + suffix, 8 * lanes) {}

BusWires::BusWires(const sc_core::sc_module_name& name, const BusConfig& config,
                   unsigned address_bits, const std::vector<std::string>& memories)
    : sc_module(name),
      enables("enables", config.lanes),
      write_data("write_data", 8 * config.lanes) {
  for (unsigned channel = 0; channel < config.channels(); ++channel) {
    channels.emplace_back(config.per_lane ? std::to_string(channel) : "",
                          config.lanes_per_channel(), address_bits);
  }
  for (const std::string& memory : memories) selects.emplace_back("select_" + memory);
  selects.emplace_back("select_dram");
}

void BusWires::list_signals(SignalCatalog& catalog, Probeable& clk) {
  catalog.open_scope("bus");
  catalog.add_all(clk, start, write, same_burst, enables, beats, write_data);
  for (Channel& channel : channels)
    catalog.add_all(channel.address, channel.ack, channel.read_data);
  if (selects.size() > 1) {
    for (Wire& select : selects) catalog.add(select);
  }
  catalog.close_scope();
}

}  // namespace bytelane
