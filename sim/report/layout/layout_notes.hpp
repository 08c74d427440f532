#pragma once

#include "sim/report/layout/layout_run.hpp"

namespace bytelane {

/// The caveats on one record.
std::vector<Note> record_notes(const Analysis& analysis, const LayoutRun& run);

/// The caveats on every record of the report.
std::vector<Note> common_notes(std::span<const Analyses> records, const LayoutRun& run);

}  // namespace bytelane
