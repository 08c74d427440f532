#pragma once

#include <cstdint>

namespace bytelane {

struct AccessCounters {
  std::uint64_t accesses = 0;
  std::uint64_t misaligned = 0;
  std::uint64_t corrupted = 0;
  /// Aligned for this machine, but not for one with 64-bit words.
  std::uint64_t off_natural = 0;

  friend bool operator==(const AccessCounters&, const AccessCounters&) = default;
};

}  // namespace bytelane
