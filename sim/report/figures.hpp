#pragma once

#include <variant>

#include "sim/report/run.hpp"

namespace bytelane {

/// One fact about a run. JSON, CSV and a scenario's expectations all use these names.
struct Figure {
  using Value = std::variant<std::monostate, bool, std::int64_t, double, std::string>;

  std::string name;  ///< Dotted, as in dram.reads.
  Value value;

  /// Empty for no value.
  [[nodiscard]] std::string text() const;
};

Figure::Value count(std::uint64_t value);
/// To four decimal places.
Figure::Value rounded(std::optional<double> value);

/// The same names for every run, and then a few more for a walk or a program.
std::vector<Figure> figures_of(const Run& run);

/// The CPU's address pins: one address bus, or one for each lane.
unsigned address_pins(const Setup& setup, Policy policy);

}  // namespace bytelane
