#pragma once

#include "sim/report/run.hpp"

namespace bytelane {

/// A user's text as a cell.
std::string csv_text(const std::string& text);

/// A row for each of `runs`, under a header that suits `all`.
std::string runs_csv(std::span<const Run> runs, std::span<const Run> all);

}  // namespace bytelane
