#pragma once

#include "sim/report/html/page.hpp"
#include "sim/report/run.hpp"

// Sections of the page of a run or a comparison. Each is empty where it does not apply.

namespace bytelane {

/// The first run's costliest sites, with their lines of source and a column for each run.
std::string hot_spots_html(std::span<const Run* const> runs);
std::string dram_html(const Run& run);
/// Every figure of the JSON report.
std::string figures_html(const Run& run);
/// The settings that have the same value in all the runs.
Settings shared_settings(std::span<const Run> runs);
std::vector<Cells> settings_rows(const Settings& settings);

}  // namespace bytelane
