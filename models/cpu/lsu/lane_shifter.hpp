#pragma once

#include "bytelane/cpu/access.hpp"

namespace bytelane {

/// A piece of the access on its way through the lane shifter.
struct ShiftEvent {
  Address address = 0;
  unsigned size = 0;
  unsigned position = 0;  ///< Of its first byte within the access.
  Bytes8 word = 0;        ///< On the lanes.
};

/// The same step as people write it: numbers in the machine's byte order. A load goes from the bus
/// word to the register, and a store the other way.
struct Shift {
  std::uint64_t in = 0;
  int bits_right = 0;  ///< Negative is left.
  std::uint64_t out = 0;
};

/// Moves bytes between their place in an access and their lanes on the bus. It rotates, so that
/// bytes past the last lane come round to the first, as they do with an address bus for each lane.
class LaneShifter {
 public:
  explicit LaneShifter(unsigned lanes) : lanes_(lanes) {}

  [[nodiscard]] unsigned lanes() const { return lanes_; }

  [[nodiscard]] LaneMask lanes_of(Address address, unsigned size) const {
    const unsigned spread = unsigned{first_lanes(size)} << offset_in(address, lanes_);
    return static_cast<LaneMask>(spread | spread >> lanes_) & first_lanes(lanes_);
  }

  /// The lanes that carry bytes of the next bus word.
  [[nodiscard]] LaneMask wrapped_lanes(Address address, unsigned size) const {
    const unsigned offset = offset_in(address, lanes_);
    return offset + size > lanes_ ? first_lanes(offset) : 0;
  }

  /// Puts `size` bytes on the lanes of `address`.
  [[nodiscard]] Bytes8 to_lanes(const std::uint8_t* bytes, Address address, unsigned size) const {
    return rotate_up(load_bytes(bytes) & first_bytes(size), offset_in(address, lanes_));
  }

  /// Takes `size` bytes off the lanes of `address`, and merges them into `bytes`.
  void from_lanes(Bytes8 word, Address address, unsigned size, std::uint8_t* bytes) const {
    const Bytes8 shifted = rotate_up(word & first_bytes(lanes_), offset_in(-address, lanes_));
    merge_into(bytes, shifted, size);
  }

  /// For an access that has a value.
  [[nodiscard]] Shift describe(const ShiftEvent& event, const Access& access,
                               ByteOrder order) const {
    std::array<std::uint8_t, 2 * sizeof(Bytes8)> bytes{};
    from_lanes(event.word, event.address, event.size, &bytes[event.position]);
    const std::uint64_t on_bus = apply_byte_order(event.word, lanes_, order);
    const std::uint64_t in_register =
        apply_byte_order(load_bytes(bytes.data()), access.size, order);

    const int toward_first = static_cast<int>(offset_in(event.address, lanes_) - event.position);
    const int spare_lanes = static_cast<int>(lanes_ - access.size);
    const int right = 8 * (order == ByteOrder::little ? toward_first : spare_lanes - toward_first);
    return access.direction == Direction::load ? Shift{on_bus, right, in_register}
                                               : Shift{in_register, -right, on_bus};
  }

 private:
  [[nodiscard]] Bytes8 rotate_up(Bytes8 word, unsigned by) const {
    return (word << 8 * by | word >> 8 * offset_in(lanes_ - by, lanes_)) & first_bytes(lanes_);
  }

  unsigned lanes_;
};

}  // namespace bytelane
