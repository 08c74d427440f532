#include "bytelane/memory/dram/energy.hpp"

#include <numeric>

namespace bytelane {

double Energy::total() const {
  return std::accumulate(by_use.items.begin(), by_use.items.end(), 0.0);
}

void Energy::add(const MemoryConfig& memory, const ControllerCore& channel, unsigned chips,
                 BusCycle end) {
  const Power& p = memory.dram.power;
  const Timing& t = memory.dram.timing;
  const MemoryCounters& counters = channel.counters();
  const auto charge = [&](EnergyUse use, auto count, double milliampere_clocks) {
    by_use[use] +=
        static_cast<double>(count) * milliampere_clocks * memory.clock_ns * p.vdd * chips / 1000;
  };
  // IDD0 is measured over tRC, with the row open for tRAS of it. A refresh has no row open.
  const int row_cycle = std::max(t.tRC, t.tRAS + t.tRP);
  charge(EnergyUse::activate, counters.activates,
         p.idd0 * row_cycle - p.idd3n * t.tRAS - p.idd2n * (row_cycle - t.tRAS));
  charge(EnergyUse::read, counters.reads, (p.idd4r - p.idd3n) * t.burst_clocks());
  charge(EnergyUse::write, counters.writes, (p.idd4w - p.idd3n) * t.burst_clocks());
  charge(EnergyUse::refresh, counters.refreshes, (p.idd5 - p.idd2n) * t.tRFC);
  for (unsigned rank = 0; rank < memory.dram.ranks; ++rank) {
    const BusCycle active = channel.state().active_time(rank, end);
    charge(EnergyUse::background, active.count, p.idd3n);
    charge(EnergyUse::background, (end - active).count, p.idd2n);
  }
}

}  // namespace bytelane
