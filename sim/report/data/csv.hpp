#pragma once

#include "sim/report/run.hpp"

namespace bytelane {

/// Quotes a user's text as a cell, so that a spreadsheet shows it as text.
std::string csv_text(const std::string& text);

/// A row for each of `runs`, under a header for `all` runs, so that shards share it.
std::string runs_csv(std::span<const Run> runs, std::span<const Run> all);

}  // namespace bytelane
