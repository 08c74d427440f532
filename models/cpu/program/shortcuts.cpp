#include "bytelane/cpu/program/shortcuts.hpp"

#include <limits>

namespace bytelane {
namespace {

/// A shortcut takes any access at a multiple of its size, so all those must be plain.
bool aligned_is_plain(const CpuConfig& cpu) {
  const auto plain = [](const AlignmentRule& rule) {
    return !rule.always_traps && (rule.traps_across == 0 || rule.traps_across >= kMaxValueBytes);
  };
  return plain(cpu.rules[AccessClass::integer]) && plain(cpu.rules[AccessClass::floating]);
}

}  // namespace

Shortcuts::Shortcuts(LoadStoreUnit& unit) : unit_(unit), cached_(unit.path().cache_config().on()) {
  const DataPath& path = unit.path();
  const CacheConfig& cache = path.cache_config();
  std::optional<RepeatZones> zones;
  if (cached_) {
    const auto line_bits = static_cast<unsigned>(std::countr_zero(cache.line));
    zones = {line_bits, line_bits, cache.sets()};
    cycles_.items.fill(cache.hit_cycles.count);
    widest_ = std::min(kMaxValueBytes, cache.line);
    deadline_ = std::numeric_limits<std::int64_t>::max();
  } else if (unit.config().clock_multiple == 1) {  // Else the wait for a bus edge varies.
    zones = path.bus.timing().repeat_zones();
    for (const Direction way : all_of<Direction>())
      cycles_[way] = path.bus.timing().best_case(way).count;
    widest_ = path.shifter().lanes();
  }
  const bool is_off =
      !zones || widest_ < 4 || !aligned_is_plain(unit.config()) || unit.config().fetch_from_bus;
  if (zones) block_bits_ = std::min(zones->zone_bits, kPageBits);
  offset_mask_ = (1U << block_bits_) - 1;
  for (unsigned i = 0; i < misfit_bits_.size(); ++i)
    misfit_bits_[i] = ~Address{offset_mask_} | ((1U << i) - 1);
  close_all();
  if (is_off) {
    widest_ = 0;
    return;
  }
  group_shift_ = zones->group_shift;
  exclusive_ = zones->groups != 0;
  by_group_.resize(zones->groups);
  group_mask_ = by_group_.size() - 1;
}

std::uint64_t Shortcuts::hand_in(bool counted) {
  const auto [loads, stores] = std::exchange(hits_, {}).items;
  if (counted && loads + stores != 0) unit_.count_hits(loads, stores, {last_end_});
  return std::exchange(settled_cycles_, 0) - loads * cycles_[Direction::load] -
         stores * cycles_[Direction::store];
}

void Shortcuts::note(const Access& access, const Verdict& verdict) {
  heed_watchers();
  if (!exclusive_) return;
  if (!cached_) renew_deadline();
  const std::uint64_t traps = unit_.baseline().traps;
  if (std::exchange(baseline_traps_, traps) != traps || is_interrupt(verdict.action))
    return close_all();
  const Address first = std::min(access.first_byte(), verdict.aligned_address(access));
  const Address end = access.first_byte() + access.size;
  for (Address at = first & ~Address{offset_mask_}; at < end; at += 1U << block_bits_)
    close(entry_of_group(unit_.physical(at)));
}

void Shortcuts::drop_all() {
  close_all();
  if (cached_) formers_.fill({});
}

void Shortcuts::close_all() {
  if (exclusive_) {
    for (const std::size_t entry : by_group_) close(entry);
  } else {
    for (auto& blocks : blocks_.items) blocks.fill(kNoBlock);
  }
}

}  // namespace bytelane
