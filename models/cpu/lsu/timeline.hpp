#pragma once

#include <span>

#include "bytelane/cache/cache.hpp"
#include "bytelane/cpu/cpu_config.hpp"
#include "bytelane/cpu/lsu/fetch_runs.hpp"
#include "bytelane/cpu/lsu/ledger.hpp"
#include "bytelane/cpu/lsu/timing_record.hpp"
#include "bytelane/memory/memory_map.hpp"

namespace bytelane {

/// All that decides what accesses cost: the caches' tags, the memories' timing, and a clock of its
/// own. It touches no data. A run and its aligned baseline are two of them.
class Timeline {
 public:
  Timeline(const CpuConfig& cpu, const CacheConfig& cache, MemoryMap map);

  /// A timeline that starts in this one's state, and goes its own way.
  [[nodiscard]] Timeline fork() const;

  Ledger ledger;
  Cache data_cache;
  Cache instruction_cache;
  MemoryMap memories;

  /// Times a batch that lasts for `cycles` apart from its accesses. Returns its loads and stores.
  std::size_t consume(std::span<const TimingRecord> records, unsigned cycles) {
    return (this->*consume_)(records, cycles);
  }

  /// The most that one instruction, with its fetch and a record of its access, can take.
  [[nodiscard]] CpuCycle worst_step() const;

  /// A look-up in the data cache. `move_line` is as for Cache::access.
  template <typename MoveLine>
  void look_up(Ledger& time, PhysicalAddress address, Direction direction, bool overwrites,
               Cost cost, MoveLine move_line) {
    ++time.look_ups;
    time.spend(data_cache.config().hit_cycles, cost);
    data_cache.access(address, direction, overwrites, move_line);
  }

  [[nodiscard]] CacheCounters cache_counters() const {
    return {ledger.look_ups, data_cache.misses(), data_cache.write_backs(),
            instruction_cache.misses()};
  }

 private:
  using Consume = std::size_t (Timeline::*)(std::span<const TimingRecord>, unsigned);

  /// One loop, compiled for each kind of machine, so that it tests only what can happen there.
  template <typename Route, bool HasCache, bool Fetches>
  [[gnu::flatten]] std::size_t consume_as(std::span<const TimingRecord> records, unsigned cycles);
  template <typename Route>
  [[nodiscard]] Consume loop_for(bool fetches) const;

  Consume consume_;
  std::vector<FetchRuns> fetch_runs_;  ///< For each memory, the main one last.
};

}  // namespace bytelane
