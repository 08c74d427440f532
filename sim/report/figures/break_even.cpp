#include "sim/report/figures/break_even.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace bytelane {
namespace {

/// Formats a rate to three significant digits, with no exponent.
std::string rate_text(double rate) {
  return fmt::format("{:.{}f}", rate,
                     std::clamp(2 - static_cast<int>(std::floor(std::log10(rate))), 0, 9));
}

}  // namespace

std::optional<BreakEven> break_even_of(const Totals& totals) {
  const auto extra = static_cast<double>((totals.ledger.now() - totals.baseline.now()).count);
  if (!totals.sound() || !totals.has_baseline() || totals.counters.misaligned == 0)
    return std::nullopt;
  const auto misaligned = static_cast<double>(totals.counters.misaligned);
  const double thousands =
      static_cast<double>(totals.own_instructions != 0 ? totals.own_instructions
                                                       : totals.counters.accesses) /
      1000;
  BreakEven found{totals.own_instructions != 0 ? "instructions" : "accesses", extra / misaligned,
                  misaligned / thousands};
  const double most = std::min(1000.0, static_cast<double>(totals.counters.accesses) / thousands);
  std::ranges::transform(kBreakEvenPercents, found.rates.begin(), [&](int percent) {
    const double allowed =
        percent / 100.0 * static_cast<double>(totals.baseline.now().count) / thousands;
    return extra > 0 && allowed <= most * found.extra_cycles
               ? std::optional(allowed / found.extra_cycles)
               : std::nullopt;
  });
  return found;
}

BreakEvenTable::BreakEvenTable(std::span<const Run> runs) {
  EnumSet<Policy> seen;
  rows = {{"", "cycles each", "in this run", "in 1,000"}};
  for (const int percent : kBreakEvenPercents)
    rows.front().insert(rows.front().end() - 1, fmt::format("{}% more", percent));
  for (const Run& run : runs) {
    if (run.spec.policy != Policy::trap && run.spec.policy != Policy::split) continue;
    seen.insert(run.spec.policy);
    const std::optional<BreakEven> even = break_even_of(run.result);
    if (!even) continue;
    std::vector<std::string>& row = rows.emplace_back(std::vector{
        run.axes.name(run), fmt::format("{:.1f}", even->extra_cycles), rate_text(even->actual)});
    for (const std::optional<double> rate : even->rates)
      row.push_back(rate ? rate_text(*rate) : "never");
    row.emplace_back(even->unit);
  }
  if (rows.size() == 1 || !seen.contains(Policy::trap) || !seen.contains(Policy::split)) {
    rows.clear();
    return;
  }
  const bool one_unit = std::all_of(rows.begin() + 1, rows.end(), [&](const auto& row) {
    return row.back() == rows.back().back();
  });
  heading = fmt::format(
      "Break-even: how many misaligned accesses in 1,000 {} make the run cost more than the "
      "aligned one",
      one_unit ? rows.back().back() : "of each unit");
  for (std::vector<std::string>& row : rows) {
    if (one_unit) row.pop_back();
  }
}

}  // namespace bytelane
