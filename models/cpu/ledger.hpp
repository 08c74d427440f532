#pragma once

#include "bytelane/base/cycles.hpp"
#include "bytelane/base/names.hpp"

namespace bytelane {

enum class Cost : std::uint8_t {
  base,                ///< Instructions, and what the accesses would take at best if aligned.
  extra_transactions,  ///< The best case of each further transaction or cache look-up.
  shifting,            ///< Shifts and merges, by hardware or by instructions.
  handler,             ///< A trap's entry, instructions, own traffic at best, and return.
  memory_waits,        ///< All beyond the best case: closed rows, refreshes, cache misses.
};
constexpr auto names(Cost) {
  return name_list("base", "extra_transactions", "shifting", "handler", "memory_waits");
}

using Costs = EnumArray<Cost, CpuCycle>;

/// What a run has cost. Time passes only by being charged to a cause, so the causes add up to it.
class Ledger {
 public:
  std::uint64_t transactions = 0;
  std::uint64_t traps = 0;

  void spend(CpuCycle cycles, Cost cost) {
    now_ += cycles;
    costs_[cost] += cycles;
  }

  /// For time whose cause is known only afterwards.
  void recharge(CpuCycle cycles, Cost from, Cost to) {
    costs_[from] = costs_[from] - cycles;
    costs_[to] += cycles;
  }

  [[nodiscard]] CpuCycle now() const { return now_; }
  /// The time that a memory with no waits would leave.
  [[nodiscard]] CpuCycle busy() const { return now_ - costs_[Cost::memory_waits]; }
  [[nodiscard]] const Costs& costs() const { return costs_; }

  friend bool operator==(const Ledger&, const Ledger&) = default;

 private:
  CpuCycle now_;
  // Side by side, GCC adds to both with one vector load, which waits for the stores before it.
  alignas(16) Costs costs_;
};

}  // namespace bytelane
