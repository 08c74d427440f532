#pragma once

#include "bytelane/base/cycles.hpp"
#include "bytelane/base/names.hpp"

namespace bytelane {

enum class Replacement : std::uint8_t { lru, pseudo_lru, round_robin };
constexpr auto names(Replacement) { return name_list("lru", "pseudo-lru", "round-robin"); }

struct CacheConfig {
  unsigned size = 0;  ///< 0: no cache.
  unsigned ways = 4;
  unsigned line = 32;
  /// A misaligned access must shift and merge if it crosses a multiple of this. 0: the line.
  unsigned port = 0;
  CpuCycle hit_cycles{1};
  Replacement replacement = Replacement::lru;

  [[nodiscard]] bool on() const { return size != 0; }
  [[nodiscard]] unsigned sets() const { return size / line / ways; }
};

struct CacheCounters {
  std::uint64_t look_ups = 0;
  std::uint64_t misses = 0;
  std::uint64_t write_backs = 0;
  std::uint64_t instruction_misses = 0;

  friend bool operator==(const CacheCounters&, const CacheCounters&) = default;
};

}  // namespace bytelane
