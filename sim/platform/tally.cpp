#include "sim/platform/tally.hpp"

#include <algorithm>

#include "sim/support/error.hpp"

namespace bytelane {
namespace {

constexpr std::size_t kMostHotSpots = 250'000;

}  // namespace

void Tally::note(const Incident& incident, CpuCycle extra_cycles) {
  const Access& access = incident.access;
  const Verdict& verdict = incident.verdict;
  result.what_if = result.what_if || verdict.what_if;
  if (verdict.misaligned && !result.first_misaligned) result.first_misaligned = incident;
  if (verdict.action == Action::fault) {
    result.status = Status::fault;
    result.fault = incident;
  } else if (verdict.action == Action::trap && !result.first_trap) {
    result.first_trap = incident;
  } else if (verdict.action == Action::rotate && !result.first_corrupted) {
    result.first_corrupted.emplace(incident).wanted = value_in_memory(access);
  }

  if (!access.pc) return;
  HotSpot& spot = hot_spots_[*access.pc];
  spot.pc = *access.pc;
  if (spot.first.access.size == 0) {
    spot.first = incident;
    if (hot_spots_.size() > kMostHotSpots)
      fail("more than {} different PCs have misaligned accesses or traps; is the PC column right?",
           kMostHotSpots);
  }
  if (verdict.action != Action::fault) spot.extra_cycles += extra_cycles;
  if (!verdict.misaligned) return;
  ++spot.misaligned;
  spot.offsets.set(offset_in(access.address, verdict.alignment));
}

std::uint64_t Tally::value_in_memory(const Access& access) {
  if (access.size > kMaxValueBytes) return 0;
  AccessBytes bytes{};
  board_.unit().peek(access.address, std::span(bytes).first(access.size));
  return value_of(bytes, access.size, board_.unit().config().byte_order);
}

RunResult Tally::finish() {
  LoadStoreUnit& unit = board_.unit();
  board_.cpu().catch_up();
  result.ledger = unit.path().ledger;
  result.baseline = unit.baseline();
  result.counters = unit.counters();
  if (result.requests) result.counters.accesses = result.requests->count;
  result.cache = unit.path().cache_counters();
  result.memory = board_.memory().counters_at(board_.bus_cycle());
  result.energy = board_.memory().energy_at(board_.bus_cycle());
  result.profile = board_.memory().profile();
  board_.memory().observe(nullptr);  // A waveform runs on for two clocks.

  result.hot_spots.reserve(hot_spots_.size());
  for (const auto& [pc, spot] : hot_spots_) result.hot_spots.push_back(spot);
  std::ranges::sort(result.hot_spots, [](const HotSpot& a, const HotSpot& b) {
    return std::tie(b.extra_cycles, b.misaligned, a.pc) <
           std::tie(a.extra_cycles, a.misaligned, b.pc);
  });
  return result;
}

}  // namespace bytelane
