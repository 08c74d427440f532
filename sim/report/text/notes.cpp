#include "sim/report/text/notes.hpp"

#include <fmt/format.h>

#include "sim/report/text.hpp"
#include "sim/report/text/memories.hpp"

namespace bytelane {

std::string describe(const Setup& setup) {
  const unsigned cache = setup.cache.size;
  return fmt::format("{} ({}{}, {}-endian, {}, {})", setup.machine_name,
                     counted(setup.bus.lanes, "lane"),
                     setup.bus.byte_enables ? "" : ", no byte enables",
                     name_of(setup.cpu.byte_order), setup.memory_name,
                     cache == 0          ? "no cache"
                     : cache % 1024 == 0 ? fmt::format("{} KiB cache", cache / 1024)
                                         : fmt::format("{}-byte cache", cache));
}

std::string cost_label(Cost cost, const Setup& setup) {
  switch (cost) {
    case Cost::base:
      return "base cost";
    case Cost::extra_transactions:
      return setup.cache.on() ? "extra look-ups and transactions" : "extra transactions";
    case Cost::memory_waits:
      if (setup.cache.on()) return "cache misses and memory waits";
      return setup.memory.kind == MemoryKind::dram && !has_flash(setup) ? "DRAM waits"
                                                                        : "memory waits";
    default:
      return std::string(name_of(cost));
  }
}

}  // namespace bytelane
