#pragma once

#include "sim/report/run.hpp"

namespace bytelane {

inline constexpr std::array kBreakEvenPercents{1, 10, 100};

/// The rates of misaligned accesses at which a run costs 1%, 10% and 100% more than its aligned
/// baseline, if each such access costs the run's average.
struct BreakEven {
  std::string_view unit;    ///< "instructions", or "accesses" if there are none.
  double extra_cycles = 0;  ///< The mean extra cycles of one misaligned access.
  double actual = 0;        ///< The run's own rate. A rate is misaligned accesses in 1,000 units.

  /// A rate is missing if misaligning every access would not reach that percentage.
  std::array<std::optional<double>, kBreakEvenPercents.size()> rates{};
};

/// A run has a break-even only if it ended well and had misaligned accesses.
std::optional<BreakEven> break_even_of(const Totals& totals);

/// A heading, and a table for the runs under `trap` and `split`. It needs both.
struct BreakEvenTable {
  explicit BreakEvenTable(std::span<const Run> runs);

  std::string heading;
  std::vector<std::vector<std::string>> rows;  ///< The first row names the columns.
};

}  // namespace bytelane
