#pragma once

#include "sim/platform/processes.hpp"
#include "sim/support/scratch_file.hpp"
#include "sim/workload/program/program.hpp"

namespace bytelane {

/// Passes a program's streams through. Its output goes to standard error if a report has taken
/// standard output.
Console own_console(bool standard_output_is_taken);

/// The console of one run in a comparison. All runs read the same standard input, which
/// `input_so_far` buffers. The run's output is collected in `written`.
Console shared_console(const ScratchFile& input_so_far, ProgramOutput& written);

}  // namespace bytelane
