#pragma once

#include <string>
#include <vector>

#include "bytelane/cpu/lsu/alignment.hpp"
#include "bytelane/memory/memory_config.hpp"
#include "bytelane/memory/memory_map.hpp"

namespace bytelane {

/// `pin` simulates every wire; `fast` makes direct calls. Their results are the same.
enum class Engine : std::uint8_t { fast, pin };
constexpr auto names(Engine) { return name_list("fast", "pin"); }

/// One line of a memory map.
struct MapEntry {
  /// `main` gives the board's main memory a fixed place.
  enum class Kind : std::uint8_t { flash, sram, main };

  std::string name;
  Kind kind = Kind::sram;
  AddressRange range{};  ///< Whole pages.
  unsigned wait_states = 0;
  // For flash.
  unsigned line = 16;
  bool prefetch = true;
};
constexpr auto names(MapEntry::Kind) { return name_list("flash", "sram", "main"); }

struct BoardConfig {
  CpuConfig cpu;
  CacheConfig cache;
  BusConfig bus;
  MemoryConfig memory;        ///< The main memory, whose clock is the bus's.
  std::vector<MapEntry> map;  ///< No two entries overlap.

  [[nodiscard]] std::uint64_t capacity() const { return memory.lane_bytes() * bus.lanes; }
  [[nodiscard]] BusConfig bus_for(Policy policy) const {
    BusConfig wired = bus;
    wired.per_lane = needs_per_lane_buses(cpu, policy);
    return wired;
  }

  /// The timing and the cells of each memory, with no modules around them.
  [[nodiscard]] MemoryMap build_memories(Policy policy) const;
};

}  // namespace bytelane
