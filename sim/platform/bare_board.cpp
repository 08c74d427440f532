#include "sim/platform/bare_board.hpp"

#include "bytelane/memory/dram/sdram_timing.hpp"
#include "bytelane/memory/sram/sram_timing.hpp"

namespace bytelane {
namespace {

std::unique_ptr<MemoryTiming> make_timing(const MemoryConfig& memory, const BusConfig& bus) {
  if (memory.kind == MemoryKind::sram) return std::make_unique<SramTiming>(memory.sram, bus);
  return std::make_unique<SdramTiming>(memory.dram, bus);
}

}  // namespace

BareBoard::BareBoard(const Setup& setup, Policy policy)
    : bus_(setup.bus_for(policy)),
      timing_(make_timing(setup.memory, bus_)),
      unit(setup.cpu, setup.cache, policy, {bus_, *timing_}, setup.capacity()) {
  unit.do_without_baseline();
}

}  // namespace bytelane
