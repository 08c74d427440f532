#pragma once

#include "sim/cli/recordings.hpp"
#include "sim/config/crash_dump.hpp"
#include "sim/report/explain/explanation.hpp"
#include "sim/report/html/access_panel.hpp"

namespace bytelane {

/// Simulates just this access in this process, with sample data, and gives `run` its result.
Explanation watch_access(Run& run, const Reconstruction& access, const Recordings& recordings,
                         Waveform* waveform = nullptr);

/// Its pictures, from a run at pin level in another process.
AccessPanel access_panel(Run run, const Reconstruction& access);

/// Those of the access that matters most, for each of the first few things that the runs do with
/// it.
std::vector<AccessPanel> access_panels(std::span<const Run> runs);

}  // namespace bytelane
