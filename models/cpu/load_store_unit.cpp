#include "bytelane/cpu/load_store_unit.hpp"

#include "bytelane/cpu/pieces.hpp"

namespace bytelane {

LoadStoreUnit::LoadStoreUnit(const CpuConfig& cpu, const CacheConfig& cache, Policy policy,
                             const BusCore& bus, std::uint64_t capacity)
    : cpu_(with_checks_of(policy, cpu)),
      pages_(capacity),
      judge_(cpu_, policy, regions_, cache.on()),
      run_(cpu_, pages_, regions_, DataPath(cache, ClockRatio(cpu.clock_multiple), bus)) {
  for (const Region& region : cpu.regions) regions_.add(region);
}

[[gnu::flatten]] AccessResult LoadStoreUnit::execute_in_full(const Access& access,
                                                             AccessBytes& bytes) {
  Verdict verdict = judge_.judge(access);
  if (is_interrupt(verdict.action) && route_) judge_.reroute(verdict, route_);
  if (before_unusual && verdict.action != Action::aligned) before_unusual(verdict);
  counters_.misaligned += verdict.misaligned ? 1 : 0;
  counters_.corrupted += verdict.action == Action::rotate ? 1 : 0;
  if (!verdict.misaligned &&
      offset_in(access.address, std::min(access.natural_alignment(), 8U)) != 0)
    ++counters_.off_natural;
  if ((verdict.misaligned || verdict.by_program) && !baseline_ && !handled_ && wants_baseline_)
    start_baseline();

  const CpuCycle start = now();
  const DataPath& path = run_.path;
  const CpuCycle busy_before = path.ledger.busy();
  path.observers.tell([&](CpuObserver& o) { o.access_begins(access, verdict, bytes, start); });
  run_.perform(access, verdict, bytes);
  path.observers.tell([&](CpuObserver& o) { o.access_ends(bytes, now()); });

  const CpuCycle base_before = baseline().costs()[Cost::base];
  const CpuCycle extra =
      baseline_ ? path.ledger.busy() - busy_before - time_in_baseline(access, verdict) : CpuCycle{};
  if (verdict.by_program) {
    const CpuCycle base = baseline().costs()[Cost::base] - base_before;
    handled_ = {std::move(baseline_), run_.path.ledger, base, extra};
    return {verdict, {}};
  }
  return {verdict, later({}, extra)};
}

CpuCycle LoadStoreUnit::leave_handler() {
  Handled handled = std::move(*std::exchange(handled_, std::nullopt));
  Ledger& ledger = run_.path.ledger;
  const CpuCycle base = ledger.costs()[Cost::base] - handled.on_entry.costs()[Cost::base];
  ledger.recharge(later({}, base - handled.baseline_base), Cost::base, Cost::handler);
  baseline_ = std::move(handled.baseline);
  return later({}, handled.extra_so_far + ledger.busy() - handled.on_entry.busy());
}

void LoadStoreUnit::fetch(Address pc, unsigned size) {
  run_.fetch(pc, size);
  if (baseline_) baseline_->sequencer.fetch(pc, size);
}

[[gnu::noinline]] void LoadStoreUnit::start_baseline() {
  std::unique_ptr<MemoryTiming> memory = run_.path.bus.timing().fork();
  Sequencer sequencer(cpu_, pages_, regions_, run_.path.fork(*memory));
  baseline_ = std::make_unique<Baseline>(Baseline{std::move(memory), std::move(sequencer)});
}

CpuCycle LoadStoreUnit::time_in_baseline(const Access& access, const Verdict& verdict) {
  const CpuCycle start = baseline().busy();
  const Access aligned{access.direction, access.kind, access.size, verdict.aligned_address(access)};
  // One that would trap although aligned traps here too. With no handler a misaligned one does not,
  // so that all policies have the same baseline.
  const bool may_trap = !verdict.by_program && (!verdict.misaligned || cpu_.handler.installed);
  baseline_->sequencer.perform(aligned, may_trap ? judge_.judge_aligned(aligned) : Verdict{},
                               baseline_->unused_bytes);
  return baseline().busy() - start;
}

void LoadStoreUnit::add_region(const Region& region) {
  regions_.add(region);
  if (region.kind == RegionKind::normal) return;
  run_.path.flush_untimed(region);
  if (baseline_) baseline_->sequencer.path.flush_untimed(region);
}

void LoadStoreUnit::peek(Address address, std::span<std::uint8_t> bytes) {
  cut_low_first(address, 0, bytes.size(), sizeof(Bytes8), [&](unsigned position, unsigned size) {
    std::array<std::uint8_t, sizeof(Bytes8)> part{};
    if (const auto found = pages_.find(address + position))
      run_.path.move_untimed(Direction::load, *found, size, part.data());
    std::copy_n(part.begin(), size, &bytes[position]);
  });
}

void LoadStoreUnit::poke(Address address, std::span<const std::uint8_t> bytes) {
  cut_low_first(address, 0, bytes.size(), sizeof(Bytes8), [&](unsigned position, unsigned size) {
    std::array<std::uint8_t, sizeof(Bytes8)> part{};
    std::copy_n(&bytes[position], size, part.begin());
    run_.path.move_untimed(Direction::store, pages_.translate(address + position), size,
                           part.data());
  });
}

}  // namespace bytelane
