#pragma once

#include "bytelane/base/address.hpp"
#include "bytelane/base/bytes.hpp"
#include "bytelane/base/cycles.hpp"

namespace bytelane {

/// What one READ or WRITE moves. A block is the aligned run of words that such a command covers.
struct Burst {
  PhysicalAddress address = 0;  ///< In the word whose column the command names.
  Direction direction = Direction::load;
  std::uint8_t words = 1;   ///< Until the last wanted one.
  std::uint32_t tag = 0;    ///< Its owner's.
  std::uint64_t bytes = 0;  ///< Bit k: byte k of the block is wanted.
};

/// Whoever gives a controller bursts.
class BurstOwner {
 public:
  virtual ~BurstOwner() = default;

  /// With no pins simulated: the burst's data is to move now, and counts as moved at `done`.
  virtual void move_directly(const Burst& burst, BusCycle done) = 0;

  // At pin level.
  virtual Bytes8 word_to_store(const Burst& burst, PhysicalAddress word) = 0;
  virtual void word_loaded(const Burst& burst, PhysicalAddress word, Bytes8 bytes) = 0;
  /// The chips have taken all the bytes of a WRITE.
  virtual void burst_written(const Burst& /*burst*/) {}
  /// After its last word, wanted or not.
  virtual void burst_ended(const Burst& burst, BusCycle done) = 0;
};

}  // namespace bytelane
