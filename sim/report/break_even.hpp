#pragma once

#include "sim/report/run.hpp"

namespace bytelane {

inline constexpr std::array kBreakEvenPercents{1, 10, 100};

/// How often an access may be misaligned before the run costs so much more than the aligned one, if
/// each costs what they did on average.
struct BreakEven {
  std::string_view unit;    ///< "instructions", or "accesses" if there are none.
  double extra_cycles = 0;  ///< Of one misaligned access.
  double actual = 0;        ///< Misaligned accesses in 1,000 units, here and below.

  /// Nothing where not even all accesses would do.
  std::array<std::optional<double>, kBreakEvenPercents.size()> rates{};
};

/// Nothing unless the run ended well, and had misaligned accesses.
std::optional<BreakEven> break_even_of(const Totals& totals);

/// A heading, and a table for the runs under `trap` and `split`. Empty unless there are both.
struct BreakEvenTable {
  explicit BreakEvenTable(std::span<const Run> runs);

  std::string heading;
  std::vector<std::vector<std::string>> rows;  ///< The first names the columns.
};

}  // namespace bytelane
