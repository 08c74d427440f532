#pragma once

#include <array>
#include <optional>

#include "bytelane/bus/bus_wires.hpp"

namespace bytelane {

/// Where a controller sits on the bus.
struct BusSlot {
  unsigned channel = 0;       ///< This is also the number of its first lane.
  PhysicalAddress first = 0;  ///< The bus address of its memory's first byte.
  std::uint64_t capacity = 0;
};

/// The ports of a controller on the bus. It latches each transaction that selects it, and buffers
/// the words of a store.
class BusTarget {
 public:
  In<bool> select{"select"};
  In<bool> start{"start"};
  In<bool> write{"write"};
  In<bool> same_burst{"same_burst"};
  WiresIn enables{"enables"};
  WiresIn beats{"beats"};
  WiresIn address{"address"};
  WiresIn write_data{"write_data"};
  Out<bool> ack{"ack"};
  WiresOut read_data{"read_data"};

  explicit BusTarget(const BusSlot& slot) : slot_(slot) {}

  void operator()(BusWires& wires, Wire& select_line) {
    select(select_line);
    start(wires.start);
    write(wires.write);
    same_burst(wires.same_burst);
    enables(wires.enables);
    beats(wires.beats);
    write_data(wires.write_data);
    address(wires.channels[slot_.channel].address);
    ack(wires.channels[slot_.channel].ack);
    read_data(wires.channels[slot_.channel].read_data);
  }

  /// Call it once in each cycle. True if a transaction starts.
  bool sample() {
    const bool starts = start.read() && select.read();
    if (starts) {
      transaction_ = {
          .direction = write.read() ? Direction::store : Direction::load,
          .enables = static_cast<LaneMask>(enables.read() >> first_lane()),
          .same_burst = same_burst.read(),
          .beats = static_cast<unsigned>(beats.read()),
          .word = offset_in_memory(address.read()),
      };
      received_ = 0;
    }
    if (transaction_.direction == Direction::store && received_ < transaction_.beats)
      words_[received_++] = write_data.read() >> (8 * first_lane());
    return starts;
  }

  /// In these two, lanes count from the channel's first, and addresses from the memory's.
  [[nodiscard]] const Transaction& transaction() const { return transaction_; }
  [[nodiscard]] std::optional<std::uint8_t> byte_to_store(unsigned beat, unsigned lane) const {
    if (!has_lane(transaction_.enables, lane)) return std::nullopt;
    return byte_at(words_[beat], lane);
  }

  // In these, lanes count from the bus's first.
  [[nodiscard]] unsigned first_lane() const { return slot_.channel; }
  [[nodiscard]] LaneMask bus_enables() const {
    return static_cast<LaneMask>(transaction_.enables << first_lane());
  }
  [[nodiscard]] Bytes8 word_to_store(unsigned beat) const {
    return words_[beat] << 8 * first_lane();
  }
  /// Passes on the enabled lanes of a word that was read.
  void forward(Bytes8 word) {
    read_data.write(word >> 8 * first_lane() & bytes_of_lanes(transaction_.enables));
  }

 private:
  [[nodiscard]] PhysicalAddress offset_in_memory(PhysicalAddress on_bus) const {
    return (on_bus - slot_.first) & (slot_.capacity - 1);
  }

  BusSlot slot_;
  Transaction transaction_;
  std::array<Bytes8, kMaxBeats> words_{};
  unsigned received_ = 0;
};

}  // namespace bytelane
