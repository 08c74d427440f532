#include "bytelane/bus/address_bus.hpp"

#include <array>

namespace bytelane {

AddressBus::Channel::Channel(const std::string& suffix, unsigned first, unsigned lanes,
                             unsigned address_bits)
    : first_lane(first),
      address("address" + suffix, address_bits),
      ack("ack" + suffix),
      read_data("read_data" + suffix, 8 * lanes) {}

AddressBus::AddressBus(const sc_core::sc_module_name& name, const BusConfig& config,
                       unsigned address_bits, Clock& clock)
    : sc_module(name),
      enables("enables", config.lanes),
      write_data("write_data", 8 * config.lanes),
      clock_(clock),
      config_(config) {
  for (unsigned lane = 0; lane < config.lanes; lane += config.lanes_per_channel()) {
    channels.emplace_back(config.per_lane ? std::to_string(lane) : "", lane,
                          config.lanes_per_channel(), address_bits);
  }
}

BusCycle AddressBus::transfer(const Transaction& transaction, BusCycle start_edge) {
  const bool storing = transaction.direction == Direction::store;
  const auto word = [&](std::size_t beat) { return transaction.data + beat * config_.lanes; };
  clock_.wait_until(start_edge);
  drive(transaction);
  start.write(true);

  std::array<unsigned, kMaxLanes> acks{};  // By each channel's first lane.
  std::size_t acks_due = channels.size() * (storing ? 1 : transaction.beats);
  for (unsigned beat = 0; acks_due > 0; ++beat) {
    if (storing && beat < transaction.beats) {
      write_data.write(load_bytes(word(beat)) & bytes_of_lanes(transaction.enables));
    }
    sc_core::wait(clock_.clk.posedge_event());
    start.write(false);
    for (Channel& channel : channels) {
      if (!channel.ack.read()) continue;
      --acks_due;
      if (storing) continue;
      merge_lanes(
          word(acks[channel.first_lane]++), channel.read_data.read() << 8 * channel.first_lane,
          static_cast<LaneMask>(first_lanes(config_.lanes_per_channel()) << channel.first_lane));
    }
  }
  drive({.beats = 0});
  write_data.write(0);
  return clock_.cycle();
}

void AddressBus::drive(const Transaction& transaction) {
  write.write(transaction.direction == Direction::store);
  same_burst.write(transaction.same_burst);
  enables.write(transaction.enables);
  beats.write(transaction.beats);
  for (Channel& channel : channels) channel.address.write(transaction.word_for(channel.first_lane));
}

void AddressBus::list_signals(SignalCatalog& catalog) {
  catalog.open_scope("bus");
  catalog.add_all(clock_.clk, start, write, same_burst, enables, beats, write_data);
  for (Channel& channel : channels) {
    catalog.add_all(channel.address, channel.ack, channel.read_data);
  }
  catalog.close_scope();
}

}  // namespace bytelane
