#pragma once

#include <deque>

#include "bytelane/base/clock.hpp"
#include "bytelane/bus/bus_config.hpp"
#include "bytelane/bus/transaction.hpp"

namespace bytelane {

/// The wires between the CPU and the memory controllers, and the CPU's side of their protocol.
///
/// `start` is high for a transaction's first cycle. A store then sends one word in each cycle, and
/// `ack` comes once, when the last is in the chips. A load gets one `ack` with each word.
class AddressBus : public sc_core::sc_module, public BusPort {
 public:
  /// The wires that each controller has to itself.
  struct Channel {
    Channel(const std::string& suffix, unsigned first, unsigned lanes, unsigned address_bits);

    unsigned first_lane;
    Wires address;
    Wire ack;
    Wires read_data;
  };

  AddressBus(const sc_core::sc_module_name& name, const BusConfig& config, unsigned address_bits,
             Clock& clock);

  Wire start{"start"};
  Wire write{"write"};
  Wire same_burst{"same_burst"};
  Wires enables;
  Wires beats{"beats", std::bit_width(kMaxBeats)};
  Wires write_data;
  std::deque<Channel> channels;

  /// Blocks the calling thread until the slowest channel has answered.
  BusCycle transfer(const Transaction& transaction, BusCycle start_edge) override;

  void list_signals(SignalCatalog& catalog);

 private:
  void drive(const Transaction& transaction);

  Clock& clock_;
  BusConfig config_;
};

}  // namespace bytelane
