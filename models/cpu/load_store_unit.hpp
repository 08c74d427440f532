#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <utility>

#include "bytelane/cpu/sequencer.hpp"

namespace bytelane {

struct AccessCounters {
  std::uint64_t accesses = 0;
  std::uint64_t misaligned = 0;
  std::uint64_t corrupted = 0;
  /// Aligned for this machine, but not for one with 64-bit words.
  std::uint64_t off_natural = 0;

  friend bool operator==(const AccessCounters&, const AccessCounters&) = default;
};

struct AccessResult {
  Verdict verdict;
  /// What the access itself adds to the baseline at best. Cache misses and DRAM waits are left out:
  /// they mostly move from one access to another.
  CpuCycle extra_cycles;
};

/// The one door to memory for every kind of input.
///
/// From the first misaligned access on, it also times the aligned baseline in step with the run:
/// a copy of the cache and the controller that moves no data and gets each address rounded down.
class LoadStoreUnit {
 public:
  LoadStoreUnit(const CpuConfig& cpu, const CacheConfig& cache, Policy policy, const BusCore& bus,
                std::uint64_t capacity);
  LoadStoreUnit(const LoadStoreUnit&) = delete;
  LoadStoreUnit& operator=(const LoadStoreUnit&) = delete;

  /// Hears of each access that is not simply aligned, before anything is done for it.
  std::function<void(const Verdict&)> before_unusual;

  /// A store takes `bytes` and a load fills them. A fault touches neither them nor the memory.
  AccessResult execute(const Access& access, AccessBytes& bytes) {
    ++counters_.accesses;
    if (!judge_.plainly_aligned(access) || !run_.path.observers.empty() || access.size > cpu_.word)
      return execute_in_full(access, bytes);
    run_.move_aligned(access, bytes);
    if (baseline_) baseline_->sequencer.move_aligned(access, baseline_->unused_bytes);
    return {};
  }

  /// Cycles without memory traffic.
  void idle(CpuCycle cycles) {
    run_.path.ledger.spend(cycles, Cost::base);
    if (baseline_) baseline_->sequencer.path.ledger.spend(cycles, Cost::base);
  }

  /// A hint that changes no result: an access to this address comes soon.
  [[gnu::always_inline]] void prefetch(Address address) const {
    run_.path.bus.prefetch(pages_.guess(address));
  }

  void do_without_baseline() { wants_baseline_ = false; }
  void add_region(const Region& region);

  /// Read and write memory in no time, as the CPU would see it.
  void peek(Address address, std::span<std::uint8_t> bytes);
  void poke(Address address, std::span<const std::uint8_t> bytes);

  [[nodiscard]] bool is_placed(Address address) const { return pages_.find(address).has_value(); }

  // For programs.
  void fetch(Address pc, unsigned size);
  bool would_interrupt(const Access& access) { return is_interrupt(judge_.judge(access).action); }
  /// `route` is asked at each interrupt. While the program's handler runs, the baseline waits.
  void route_traps(std::function<TrapRoute()> route) { route_ = std::move(route); }
  /// Returns what the trapped access has added, as AccessResult::extra_cycles.
  CpuCycle leave_handler();

  // For Shortcuts, whose hits must be hits in the baseline too.
  [[nodiscard]] bool has_baseline() const { return baseline_ != nullptr; }
  PhysicalAddress physical(Address address) { return pages_.translate(address); }
  /// Returns the host's bytes, or null, with nothing done, if the access could not be repeated.
  std::uint8_t* time_plain_word(Direction direction, Address address, PhysicalAddress at) {
    const Piece piece{
        .direction = direction, .cached = run_.cached(address), .address = address, .physical = at};
    if (handled_ || !run_.path.may_skip_lanes() || piece.cached != run_.path.cache_config().on())
      return nullptr;
    ++counters_.accesses;
    run_.path.time_word(piece);
    if (baseline_) baseline_->sequencer.path.time_word(piece);
    return run_.path.place_of(piece);
  }
  /// Does to a cache line what a hit does. False, with nothing done, if it has left that place.
  bool touch_again(std::uint32_t line, PhysicalAddress tag, Direction direction) {
    if (handled_ || !run_.path.cache().holds(line, tag)) return false;
    if (baseline_) {
      DataCache& other = baseline_->sequencer.path.cache();
      if (!other.holds(line, tag)) return false;
      other.touch_again(line, direction);
    }
    run_.path.cache().touch_again(line, direction);
    return true;
  }
  void count_hits(std::uint64_t loads, std::uint64_t stores, CpuCycle last_end) {
    counters_.accesses += loads + stores;
    run_.path.count_repeats(loads, stores, last_end);
    if (baseline_) baseline_->sequencer.path.count_repeats(loads, stores, last_end);
  }
  struct Calm {
    std::int64_t cycles_left = 0;  ///< For uncached repeats to start in.
    std::int64_t epoch = 0;        ///< Changes whenever a refresh has closed the rows.
  };
  [[nodiscard]] Calm calm_ahead() const {
    const DataPath& other = (baseline_ ? baseline_->sequencer : run_).path;
    const std::int64_t end = run_.path.bus.timing().repeats_end().count;
    const std::int64_t other_end = baseline_ ? other.bus.timing().repeats_end().count : end;
    return {std::min(end - now().count, other_end - other.ledger.now().count), end + other_end};
  }

  [[nodiscard]] Policy policy() const { return judge_.policy(); }
  [[nodiscard]] const CpuConfig& config() const { return cpu_; }
  [[nodiscard]] CpuCycle now() const { return run_.path.ledger.now(); }
  [[nodiscard]] const Ledger& baseline() const {
    return (baseline_ ? baseline_->sequencer : run_).path.ledger;
  }
  [[nodiscard]] const AccessCounters& counters() const { return counters_; }
  DataPath& path() { return run_.path; }

 private:
  struct Baseline {
    std::unique_ptr<MemoryTiming> memory;
    Sequencer sequencer;
    AccessBytes unused_bytes{};
  };

  /// A trap that the program's own handler is serving.
  struct Handled {
    std::unique_ptr<Baseline> baseline;
    Ledger on_entry;
    CpuCycle baseline_base;  ///< Of the aligned access.
    CpuCycle extra_so_far;
  };

  AccessResult execute_in_full(const Access& access, AccessBytes& bytes);
  void start_baseline();
  CpuCycle time_in_baseline(const Access& access, const Verdict& verdict);

  CpuConfig cpu_;
  PageMap pages_;
  RegionMap regions_;
  AlignmentJudge judge_;
  Sequencer run_;
  std::unique_ptr<Baseline> baseline_;
  bool wants_baseline_ = true;
  AccessCounters counters_;
  std::function<TrapRoute()> route_;
  std::optional<Handled> handled_;
};

}  // namespace bytelane
