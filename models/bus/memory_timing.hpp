#pragma once

#include <memory>
#include <optional>

#include "bytelane/bus/transaction.hpp"

namespace bytelane {

/// Where a one-word transaction, once made, can be made again in the best case's time.
struct RepeatZones {
  unsigned zone_bits = 0;    ///< A zone is an aligned block of this many address bits.
  unsigned group_shift = 0;  ///< The address bits from here name a group, which has one such zone.
  unsigned groups = 0;       ///< 0: all zones at once.
};

/// A controller that keeps the burst which it has just read can answer from that.
struct HeldBurst {
  unsigned bytes = 0;  ///< 0 if it keeps none.
  BusCycle best_case;
};

/// What the bus needs to know of a memory when no pins are simulated: how long things take.
class MemoryTiming {
 public:
  virtual ~MemoryTiming() = default;

  /// The edge that ends a transaction begun at the edge `start`. Its first word holds `address`.
  virtual BusCycle serve(Direction direction, PhysicalAddress address, unsigned words,
                         BusCycle start) = 0;

  /// The same for a transaction that sends its lanes different addresses.
  virtual BusCycle serve_wrapped(const Transaction& transaction, BusCycle start) = 0;

  /// The length of a one-word transaction that meets no closed row and no refresh.
  [[nodiscard]] virtual BusCycle best_case(Direction direction) const = 0;

  [[nodiscard]] virtual HeldBurst held_burst() const { return {}; }
  /// Like serve(), for a transaction with `same_burst`.
  virtual BusCycle serve_held(BusCycle start) { return start; }

  // For a caller that only counts such repeats, and tells of them later.
  [[nodiscard]] virtual std::optional<RepeatZones> repeat_zones() const = 0;
  /// No repeat may start at or after this edge. Whenever it changes, all zones have closed.
  [[nodiscard]] virtual BusCycle repeats_end() const = 0;
  virtual void count_repeats(std::uint64_t reads, std::uint64_t writes, BusCycle last_end) = 0;

  /// A copy with one address bus. Only valid until lanes have been sent different addresses.
  [[nodiscard]] virtual std::unique_ptr<MemoryTiming> fork() const = 0;
};

}  // namespace bytelane
