#pragma once

#include "bytelane/base/address.hpp"
#include "bytelane/base/cycles.hpp"
#include "bytelane/base/histogram.hpp"

namespace bytelane {

/// What the chips on one channel were asked to do.
struct MemoryCounters {
  BusCycle last_data;  ///< The edge at which the last wanted byte moved.
  std::uint64_t reads = 0;
  std::uint64_t writes = 0;
  std::uint64_t activates = 0;
  std::uint64_t row_conflicts = 0;  ///< Reads and writes for which another row had to be closed.
  std::uint64_t refreshes = 0;
  std::uint64_t bytes = 0;  ///< That DRAM requests asked for.

  /// Reads and writes that found their row open: each ACTIVATE serves exactly one that did not.
  [[nodiscard]] std::uint64_t row_hits() const {
    return activates == 0 ? 0 : reads + writes - activates;
  }
  /// Those that found their bank closed.
  [[nodiscard]] std::uint64_t row_misses() const { return activates - row_conflicts; }

  friend bool operator==(const MemoryCounters&, const MemoryCounters&) = default;
};

struct BankUse {
  std::uint64_t bursts = 0;
  std::uint64_t activates = 0;

  friend bool operator==(const BankUse&, const BankUse&) = default;
};

/// How a DRAM channel's work was spread.
struct DramProfile {
  /// In clocks, from a request's arrival at the controller to its last data.
  EnumArray<Direction, Histogram> latency;
  std::vector<BankUse> banks;

  auto parts() { return std::tie(latency.items[0], latency.items[1], banks); }
  friend bool operator==(const DramProfile&, const DramProfile&) = default;
};

}  // namespace bytelane
