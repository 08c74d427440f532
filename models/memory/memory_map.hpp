#pragma once

#include <memory>
#include <string>
#include <vector>

#include "bytelane/base/sparse_store.hpp"
#include "bytelane/bus/bus_config.hpp"
#include "bytelane/memory/memory_timing.hpp"

namespace bytelane {

/// One memory, at its place on the bus.
struct MappedMemory {
  std::string name;
  AddressRange range;
  std::uint64_t capacity = 0;  ///< Of its chips: a power of two.
  std::shared_ptr<MemoryTiming> timing;
  std::shared_ptr<SparseStore> cells;  ///< Null in a map that only keeps time.

  [[nodiscard]] PhysicalAddress offset_of(PhysicalAddress address) const {
    return (address - range.first) & (capacity - 1);
  }
  [[nodiscard]] bool is_flash() const { return timing->traits.kind == MemoryKind::flash; }
};

/// The memories on a bus, and which of them answers each address. Copies share the memories.
struct MemoryMap {
  /// One memory at address 0, which the caller keeps alive.
  MemoryMap(const BusConfig& bus_config, MemoryTiming& timing, SparseStore& cells);
  MemoryMap(const BusConfig& bus_config, MappedMemory main_memory)
      : bus(bus_config), main(std::move(main_memory)) {}

  BusConfig bus;
  /// Holds the trap handler's frame, and answers every bus address that no other memory does.
  MappedMemory main;
  std::vector<MappedMemory> others;
  /// False if the main memory serves every address that the other memories leave free.
  bool main_has_fixed_place = false;

  [[nodiscard]] const MappedMemory& at(PhysicalAddress address) const {
    for (const MappedMemory& other : others) {
      if (other.range.contains(address)) return other;
    }
    return main;
  }

  /// A map of its own memories, which start in the state of these and only keep time.
  [[nodiscard]] MemoryMap fork() const;
};

}  // namespace bytelane
