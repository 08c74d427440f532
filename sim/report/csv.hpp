#pragma once

#include "sim/report/run.hpp"

namespace bytelane {

/// A user's text as a cell.
std::string csv_text(const std::string& text);

/// A header, and a row for each run.
std::string runs_csv(std::span<const Run> runs);

}  // namespace bytelane
