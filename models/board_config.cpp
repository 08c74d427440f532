#include "bytelane/board_config.hpp"

#include <algorithm>

#include "bytelane/memory/dram/sdram_timing.hpp"
#include "bytelane/memory/flash/flash_timing.hpp"
#include "bytelane/memory/sram/sram_timing.hpp"

namespace bytelane {

namespace {

MappedMemory place(std::string name, AddressRange range, std::uint64_t capacity,
                   std::shared_ptr<MemoryTiming> timing) {
  return {std::move(name), range, capacity, std::move(timing),
          std::make_shared<SparseStore>(capacity)};
}

std::shared_ptr<MemoryTiming> timing_of(const MapEntry& entry, unsigned lanes) {
  if (entry.kind == MapEntry::Kind::sram) return std::make_shared<SramTiming>(entry.wait_states);
  return std::make_shared<FlashTiming>(entry.wait_states, entry.line, entry.prefetch, lanes);
}

std::shared_ptr<MemoryTiming> timing_of(const MemoryConfig& memory, const BusConfig& bus) {
  if (memory.kind == MemoryKind::sram) return std::make_shared<SramTiming>(memory.sram.wait_states);
  return std::make_shared<SdramTiming>(memory.dram, bus);
}

/// The lowest multiple of `size` at which so many bytes meet no entry.
AddressRange first_free_range(const std::vector<MapEntry>& map, std::uint64_t size) {
  AddressRange range{0, size};
  while (std::ranges::any_of(map, [&](const MapEntry& e) { return e.range.overlaps(range); }))
    range.first += size;
  return range;
}

}  // namespace

MemoryMap BoardConfig::build_memories(Policy policy) const {
  const auto fixed = std::ranges::find(map, MapEntry::Kind::main, &MapEntry::kind);
  const bool is_fixed = fixed != map.end();
  MemoryMap memories(bus_for(policy),
                     place(is_fixed ? fixed->name : "main",
                           is_fixed ? fixed->range : first_free_range(map, capacity()), capacity(),
                           timing_of(memory, bus_for(policy))));
  memories.main_has_fixed_place = is_fixed;
  for (const MapEntry& entry : map) {
    if (entry.kind == MapEntry::Kind::main) continue;
    memories.others.push_back(place(entry.name, entry.range, std::bit_ceil(entry.range.size),
                                    timing_of(entry, bus.lanes)));
  }
  return memories;
}

}  // namespace bytelane
