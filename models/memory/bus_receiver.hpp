#pragma once

#include <array>

#include "bytelane/bus/address_bus.hpp"

namespace bytelane {

/// A controller's side of the bus: latches a transaction, and buffers the words of a store.
class BusReceiver {
 public:
  BusReceiver(AddressBus& bus, unsigned channel) : bus_(bus), channel_(bus.channels[channel]) {}

  /// Call once in each cycle. True if a transaction starts.
  bool sample() {
    const bool starts = bus_.start.read();
    if (starts) {
      transaction_ = {
          .direction = bus_.write.read() ? Direction::store : Direction::load,
          .enables = static_cast<LaneMask>(bus_.enables.read() >> channel_.first_lane),
          .same_burst = bus_.same_burst.read(),
          .beats = static_cast<unsigned>(bus_.beats.read()),
          .word = channel_.address.read(),
      };
      received_ = 0;
    }
    if (transaction_.direction == Direction::store && received_ < transaction_.beats) {
      words_[received_++] = bus_.write_data.read() >> (8 * channel_.first_lane);
    }
    return starts;
  }

  /// In these two, lanes count from the channel's first.
  [[nodiscard]] const Transaction& transaction() const { return transaction_; }
  [[nodiscard]] std::optional<std::uint8_t> byte_to_store(unsigned beat, unsigned lane) const {
    if (!has_lane(transaction_.enables, lane)) return std::nullopt;
    return byte_at(words_[beat], lane);
  }

  void acknowledge(bool ack) { channel_.ack.write(ack); }

  // In these, lanes count from the bus's first.
  [[nodiscard]] unsigned first_lane() const { return channel_.first_lane; }
  [[nodiscard]] LaneMask bus_enables() const {
    return static_cast<LaneMask>(transaction_.enables << channel_.first_lane);
  }
  [[nodiscard]] Bytes8 word_to_store(unsigned beat) const {
    return words_[beat] << 8 * channel_.first_lane;
  }
  /// Passes on the enabled lanes of a word that was read.
  void forward(Bytes8 word) {
    channel_.read_data.write(word >> 8 * channel_.first_lane &
                             bytes_of_lanes(transaction_.enables));
  }

 private:
  AddressBus& bus_;
  AddressBus::Channel& channel_;
  Transaction transaction_;
  std::array<Bytes8, kMaxBeats> words_{};
  unsigned received_ = 0;
};

}  // namespace bytelane
