#pragma once

#include "sim/report/text/comparison.hpp"

namespace bytelane {

/// A column of figures in a comparison's table.
struct FigureColumn {
  std::string heading;
  std::function<std::string(const Comparison::Row&)> figure;

  /// A run that met an error has no figures.
  [[nodiscard]] std::string cell(const Comparison::Row& row) const {
    return row.totals.status == Status::error ? "-" : figure(row);
  }
};

std::vector<FigureColumn> main_columns(const Comparison& comparison);
/// The columns that split the cycles by cause. DRAM traces have none.
std::vector<FigureColumn> cause_columns(const Comparison& comparison);
std::vector<std::string> legend_of(const Comparison& comparison);

}  // namespace bytelane
